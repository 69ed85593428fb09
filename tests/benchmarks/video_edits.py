"""The edits that people make to videos, as ffmpeg filters drawn at random within their range."""

import json
import subprocess
from dataclasses import dataclass

SHORTEST_CLIP = 5.0


@dataclass(frozen=True)
class Recipe:
    picture: str = "null"
    speed: float = 1.0
    keep: tuple[float, float] = (0.0, 1.0)
    intro: float = 0.0
    outro: float = 0.0
    crf: int = 27


def colour(rng):
    return f"0x{rng.getrandbits(24):06x}"


def crop(rng, low, high):
    across, down = rng.uniform(low, high), rng.uniform(low, high)
    return f"crop=iw*{across:.3f}:ih*{down:.3f}:(iw-ow)*{rng.random():.2f}:(ih-oh)*{rng.random():.2f}"


def tone(rng):
    contrast, gamma = rng.uniform(0.8, 1.3), rng.uniform(0.75, 1.35)
    return f"eq=contrast={contrast:.2f}:gamma={gamma:.2f},hue=h={rng.randint(-30, 30)}"


def logo(rng):
    x, y = rng.choice([0.04, 0.8]), rng.choice([0.05, 0.7])
    return (
        f"drawbox=iw*{x}:ih*{y}:iw*0.16:ih*0.18:{colour(rng)}:fill,"
        f"drawtext=text=N7:x=w*{x + 0.02}:y=h*{y + 0.03}:fontsize=min(w\\,h)/9:fontcolor=white"
    )


TICKER = (
    "drawbox=0:ih*0.8:iw:ih*0.13:black@0.6:fill,"
    "drawtext=text='Markets steady as rain moves east'"
    ":x=w-mod(t*90\\,w*2):y=h*0.82:fontsize=h/12:fontcolor=yellow"
)
CAPTIONS = (
    "drawtext=text='Wait for part %{eif\\:t/2*37\\:d} of it':x=(w-tw)/2:y=h*0.7:fontsize=w/14"
    ":fontcolor=white:borderw=2"
)
BLURRED_FILL = (
    "split[a][b];[a]scale=540:540:force_original_aspect_ratio=increase,crop=540:540,"
    "gblur=14,eq=brightness=-0.1[fill];"
    "[b]scale=500:500:force_original_aspect_ratio=decrease[top];[fill][top]overlay=(W-w)/2:(H-h)/2"
)
BACKDROP = (
    "scale=400:240:force_original_aspect_ratio=decrease:force_divisible_by=2[top];"
    "mandelbrot=s=640x360:r=25,trim=end_frame=1,loop=-1:1,setpts=N/25/TB[back];[back][top]overlay=40:70:shortest=1"
)
SCREENSHOT = (
    "scale=360:380:force_original_aspect_ratio=decrease:force_divisible_by=2,pad=360:760:-1:130:white,"
    "drawbox=0:0:360:60:0x304050:fill,drawtext=text='Clips for you':x=16:y=80:fontsize=28,"
    "drawtext=text='1204 views today':x=16:y=560:fontsize=24,"
    "drawtext=text='Like  Share  Save':x=16:y=620:fontsize=30"
)

EDITS = {
    "plain/recompress": lambda r: Recipe(crf=r.randint(35, 40)),
    "plain/squeeze": lambda r: Recipe(f"scale=iw*{r.choice([0.5, 0.75])}:ih*0.9"),
    "plain/framerate": lambda r: Recipe(f"fps={r.choice([8, 15, 50])}"),
    "plain/tone": lambda r: Recipe(tone(r)),
    "plain/grey-blur": lambda r: Recipe("hue=s=0,gblur=2.5"),
    "plain/grain": lambda r: Recipe("noise=alls=22:allf=t"),
    "overlay/logo": lambda r: Recipe(logo(r)),
    "overlay/ticker": lambda r: Recipe(TICKER),
    "overlay/captions": lambda r: Recipe(CAPTIONS),
    "time/intro-outro": lambda r: Recipe(intro=6, outro=4),
    "time/trim": lambda r: Recipe(keep=(r.uniform(0.05, 0.2), r.uniform(0.8, 0.95))),
    "time/excerpt": lambda r: Recipe(keep=(start := r.uniform(0.2, 0.6), start + 0.3)),
    "time/speed": lambda r: Recipe(speed=r.choice([0.75, 0.9, 1.3, 1.5])),
    "frame/border": lambda r: Recipe(f"pad=iw*1.2:ih*1.4:-1:-1:{colour(r)}"),
    "frame/blurred-fill": lambda r: Recipe(BLURRED_FILL),
    "frame/backdrop": lambda r: Recipe(BACKDROP),
    "frame/screenshot": lambda r: Recipe(SCREENSHOT),
    "frame/turn": lambda r: Recipe(r.choice(["hflip", "transpose=1", "transpose=3", "hflip,vflip"])),
    "frame/crop": lambda r: Recipe(crop(r, 0.7, 0.8)),
    "frame/tilt": lambda r: Recipe(
        f"rotate={r.choice([-1, 1]) * r.uniform(2, 5):.1f}*PI/180,crop=iw*0.9:ih*0.9"
    ),
    "stacked/repost": lambda r: Recipe(f"{crop(r, 0.85, 1)},{logo(r)},{TICKER}", intro=6, crf=32),
    "stacked/disguise": lambda r: Recipe(f"hflip,{crop(r, 0.8, 0.9)},{tone(r)}", speed=1.2),
    "stacked/short": lambda r: Recipe(f"{BLURRED_FILL},{CAPTIONS}", keep=(0.3, 0.8), crf=31),
}


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "fatal", "-y", *map(str, arguments)], check=True)


def probe(video):
    """The duration in seconds, and whether there is sound."""
    command = ["ffprobe", "-v", "fatal", "-of", "json", "-show_format", "-show_streams", video]
    facts = json.loads(subprocess.check_output(command))
    return float(facts["format"]["duration"]), any(s["codec_type"] == "audio" for s in facts["streams"])


def render(source, recipe, keyframe_interval, target):
    """Copies of different works get the same intro and outro, as on one channel."""
    duration, has_sound = probe(source)
    start, end = (duration * share for share in recipe.keep)
    end = min(duration, max(end, start + SHORTEST_CLIP))
    start = max(0.0, min(start, end - SHORTEST_CLIP))
    graph = f"[0:v]{recipe.picture},scale=trunc(iw/2)*2:trunc(ih/2)*2,setsar=1,format=yuv420p"
    if recipe.speed != 1:
        graph += f",setpts=PTS/{recipe.speed},fps=25"
    for card, seconds, order in (("mandelbrot", recipe.intro, "[c][m]"), ("testsrc", recipe.outro, "[m][c]")):
        if seconds:
            graph += (
                f",fps=25[main];{card}=s=320x180:r=25,trim=duration={seconds}[card];"
                f"[card][main]scale2ref[sized][m];[sized]setsar=1,format=yuv420p[c];{order}concat"
            )
    sound = f"atempo={recipe.speed},adelay={recipe.intro * 1000}:all=1"
    ffmpeg(
        *("-ss", start, "-t", end - start, "-i", source, "-filter_complex", graph),
        *(("-map", "0:a:0", "-af", sound, "-b:a", "48k") if has_sound else ()),
        *("-preset", "veryfast", "-crf", recipe.crf, "-g", keyframe_interval, "-vsync", "vfr", target),
    )


def render_compilation(sources, target):
    """Up to 8 s of each source, without sound, with a keyframe every 4 s whatever the cuts."""
    fit = (
        "scale=640:360:force_original_aspect_ratio=decrease,pad=640:360:-1:-1,setsar=1,fps=25,format=yuv420p"
    )
    graph = "".join(f"[{i}:v]{fit}[v{i}];" for i in range(len(sources)))
    graph += "".join(f"[v{i}]" for i in range(len(sources))) + f"concat=n={len(sources)}"
    inputs = [
        word
        for source in sources
        for word in ("-ss", max(0, probe(source)[0] - 8) / 2, "-t", 8, "-i", source)
    ]
    ffmpeg(
        *inputs, "-filter_complex", graph, "-an", "-preset", "veryfast", "-g", 100, "-sc_threshold", 0, target
    )
