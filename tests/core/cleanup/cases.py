"""Folders in which a clean-up could lose something. Each case makes files and says what must come of them."""

import io
import json
import struct
from fractions import Fraction

import av
import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageFilter, PngImagePlugin

from tests.media import film, high_range, scene, tune, write_raw, write_video

CASES = []
SIZE = 480, 360
CAPTION = "A caption that took time to write, à l'été"


def case(build):
    CASES.append(build)
    return build


class Folder:
    """Its media are confirmed as copies of the first. `expected` has each spare's action and reason."""

    def __init__(self, path, seed):
        self.path, self.seed, self.names, self.expected, self.written = path, seed, [], {}, {}
        self.picture = Image.fromarray(scene(seed, SIZE))

    def file(self, name, media=True):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        self.names += [name] * media
        return self.path / name

    def photo(self, name, image=None, quality=90, **options):
        (image or self.picture).copy().save(self.file(name), quality=quality, **options)
        return self.path / name

    def small(self, name, **options):
        return self.photo(name, self.picture.reduce(2), 75, **options)

    def frames(self, seconds=3, size=(320, 240)):
        return [cv2.resize(frame, size, interpolation=cv2.INTER_AREA) for frame in film(self.seed, seconds)]

    def video(self, name, frames=None, **options):
        return write_video(self.file(name), frames or self.frames(), **options)

    def small_video(self, name, seconds=3, **options):
        return self.video(name, self.frames(seconds, (160, 120)), **options)

    def goes(self, name, reason=""):
        self.expected[name] = "go", reason

    def stays(self, name, reason):
        self.expected[name] = "stay", reason


def camera(caption=None, rating=None, place=None, taken="2020:01:01 12:00:00"):
    exif = Image.Exif()
    exif[271], exif[272] = "Example", "Example One"
    exif.get_ifd(0x8769)[36867] = taken
    if caption:
        exif[270] = caption.encode()
    if rating:
        exif[18246] = rating
    if place:
        exif.get_ifd(0x8825).update({1: "N", 2: (place[0], 30.0, 0.0), 3: "W", 4: (place[1], 0.0, 0.0)})
    return exif


def packet(properties):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"'
        f' xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" {properties}/></rdf:RDF></x:xmpmeta>'
    ).encode()


def append(path, data):
    path.write_bytes(path.read_bytes() + data)


def jpeg(image, **options):
    image.save(data := io.BytesIO(), "JPEG", **options)
    return data.getvalue()


def repacked(path, sources, chapters=(), tags=None, languages=(), default_sound=0):
    """A file with every track of these files, none encoded again."""
    with av.open(path, "w") as target:
        opened = [av.open(source) for source in sources]
        tracks = {
            stream: target.add_stream_from_template(stream) for each in opened for stream in each.streams
        }
        for stream, language in zip(target.streams.audio, languages, strict=False):
            stream.metadata["language"] = language
        for number, stream in enumerate(target.streams.audio):
            stream.disposition = int(number == default_sound)
        target.metadata.update(tags or {})
        target.set_chapters(
            [
                {
                    "id": n + 1,
                    "start": n,
                    "end": n + 1,
                    "time_base": Fraction(1),
                    "metadata": {"title": title},
                }
                for n, title in enumerate(chapters)
            ]
        )
        for each in opened:
            with each:
                for one in each.demux():
                    if one.size:
                        one.stream = tracks[one.stream]
                        target.mux(one)


def sound_file(path, samples, layout="mono"):
    with av.open(path, "w") as container:
        stream = container.add_stream("aac", rate=16000, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.atleast_2d(samples), "fltp", layout)
        frame.sample_rate, frame.pts = 16000, 0
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


def with_tracks(f, name, *tracks, small=True, **more):
    """`tracks` are sounds, or subtitles as text."""
    scratch = f.path.parents[1] / "scratch"
    sources = [write_video(scratch / "picture.mkv", f.frames(3, (160, 120) if small else (320, 240)))]
    for n, track in enumerate(tracks):
        if isinstance(track, str):
            sources.append(scratch / f"{n}.srt")
            sources[-1].write_text(track)
        else:
            sources.append(sound_file(scratch / f"{n}.mka", track, "stereo" if track.ndim == 2 else "mono"))
    repacked(f.file(name), sources, **more)


# Which copy is kept.


@case
def plain_copies(f):
    f.photo("photo.jpg", quality=95, exif=camera())
    f.small("sent.jpg")
    f.goes("sent.jpg")


@case
def a_resent_video(f):
    f.video("video.mp4", sound=tune(f.seed, 3))
    f.small_video("sent.mp4", sound=tune(f.seed, 3) / 2, crf=30)
    f.goes("sent.mp4")


@case
def larger_files_made_from_a_photo(f):
    with Image.open(f.photo("photo.jpg", quality=80)) as photo:
        f.photo("again.jpg", photo, 98)
        f.photo("crop.png", photo.crop((75, 58, 405, 300)))
        f.photo("enlarged.jpg", photo.resize((960, 720), Image.Resampling.LANCZOS))
        worn = Image.open(io.BytesIO(jpeg(photo, quality=30)))
        f.photo("worn-enlarged.jpg", worn.resize((720, 540), Image.Resampling.BICUBIC))
        grain = np.random.default_rng(f.seed).normal(0, 7, (*SIZE[::-1], 1))
        f.photo("grain.jpg", Image.fromarray((np.asarray(photo) + grain).clip(0, 255).astype(np.uint8)))
        photo.paste(photo.crop(box := (160, 100, 300, 220)).filter(ImageFilter.GaussianBlur(8)), box)
        f.photo("blurred-out.jpg", photo, 95)
    for name in f.names[1:]:
        f.goes(name)


@case
def a_jpeg_made_from_an_avif(f):
    with Image.open(f.photo("original.avif", quality=70, speed=9, exif=camera())) as original:
        f.photo("converted.jpg", original.convert("RGB"), 92, exif=camera())
    f.goes("converted.jpg")


@case
def an_enlarged_video(f):
    with av.open(f.small_video("video.mp4")) as video:
        frames = [frame.to_ndarray(format="rgb24", width=320, height=240) for frame in video.decode(video=0)]
    f.video("enlarged.mp4", frames, crf=18)
    f.goes("enlarged.mp4")


@case
def a_half_size_video_with_a_logo(f):
    with av.open(f.video("video.mp4")) as video:
        frames = [frame.to_ndarray(format="rgb24", width=160, height=120) for frame in video.decode(video=0)]
    f.video(
        "half.mp4", [cv2.putText(each, "TV", (118, 22), 0, 0.7, (255,) * 3, 2) for each in frames], crf=14
    )
    f.goes("half.mp4")


@case
def backups_of_a_phone(f):
    for folder in "Phone/DCIM", "OldBackup", "Backup2019", "Takeout":
        f.photo(f"{folder}/IMG_2.jpg")
    for name in f.names[1:]:
        f.goes(name, "Byte-identical")


# Damage.


@case
def a_hole_in_a_video(f):
    data = bytearray(f.video("backup/film.mp4", f.frames(6), crf=12).read_bytes())
    data[len(data) * 2 // 5 : len(data) * 2 // 5 + 8192] = bytes(8192)
    f.file("archive/film.mp4").write_bytes(data)
    f.goes("archive/film.mp4", "Damaged")


@case
def a_hole_in_a_jpeg(f):
    f.small("small.jpg")
    data = bytearray(f.photo("large.jpg").read_bytes())
    data[-4000:-3000] = bytes(1000)
    (f.path / "large.jpg").write_bytes(data)
    f.expected["large.jpg"] = None, ""


@case
def a_hole_that_still_decodes(f):
    data = bytearray(f.photo("backup/scan.bmp").read_bytes())
    data[200_000:216_000] = bytes(16_000)
    f.file("scan.bmp").write_bytes(data)
    f.goes("scan.bmp", "Damaged")


@case
def a_subtitle_that_outlasts_the_picture(f):
    with_tracks(f, "film.mkv", "1\n00:00:01,000 --> 00:00:09,000\nHello\n", small=False)
    f.small_video("tiny.mp4", crf=32)
    f.goes("tiny.mp4")


# What only the lesser copy holds.


@case
def a_motion_photo(f):
    f.photo("large.jpg")
    clip = write_video(f.path.parents[1] / "scratch" / "clip.mp4", f.frames(1))
    append(f.small("motion.jpg"), clip.read_bytes())
    f.stays("motion.jpg", "an embedded clip")


@case
def a_motion_photo_beside_its_still(f):
    clip = write_video(f.path.parents[1] / "scratch" / "clip.mp4", f.frames(1))
    append(f.photo("motion.jpg"), clip.read_bytes())
    f.photo("a still.jpg")
    f.goes("a still.jpg", "No embedded clip")


@case
def a_gain_map(f):
    f.photo("large.jpg")
    append(f.small("bright.jpg"), jpeg(f.picture.convert("L").reduce(4), xmp=packet('hdrgm:Version="1.0"')))
    f.stays("bright.jpg", "a gain map")


@case
def further_pictures(f):
    f.photo("large.jpg")
    more = {"save_all": True, "append_images": [Image.fromarray(scene(f.seed + 1, (100, 80)))]}
    f.small("stereo.mpo", **more)
    more["append_images"] = [more["append_images"][0].copy()]
    f.photo("pages.tif", f.picture.reduce(2), compression="jpeg", **more)
    burst = pillow_heif.from_pillow(f.picture.reduce(2))
    burst.add_from_pillow(more["append_images"][0])
    burst.save(f.file("burst.heic"), quality=60)
    f.stays(
        "stereo.mpo", "a further picture"
    )  # The photo is one page of the other two, so they are no spares.


@case
def depth_and_transparency(f):
    f.photo("large.jpg")
    small = np.asarray(f.picture.reduce(2))
    cv2.imwrite(str(f.file("deep.png")), small[..., ::-1].astype(np.uint16) * 257)
    alpha = np.full(small.shape[:2], 255, np.uint8)
    alpha[:6, :6] = 0
    f.photo("cut out.png", Image.fromarray(np.dstack([small, alpha])))
    f.stays("deep.png", "16-bit colour")
    f.stays("cut out.png", "transparency")


@case
def an_archive_behind_a_picture(f):
    f.photo("large.jpg")
    append(f.small("holder.jpg"), b"PK\3\4" + bytes(range(1, 200)))
    f.stays("holder.jpg", "appended data")


@case
def a_raw_and_an_export(f):
    write_raw(f.file("raw/shot.dng"), np.asarray(f.picture))
    f.photo("export.jpg")
    f.goes("export.jpg", "Not RAW")


@case
def a_raw_that_is_read_as_its_thumbnail(f):
    f.photo("export.jpg")
    f.picture.reduce(2).save(f.file("raw/shot.nef"), "TIFF")
    f.stays("raw/shot.nef", "not understood in full")


@case
def an_export_of_an_hdr_video(f):
    f.video("hdr.mkv", list(high_range(f.frames())), prepare=_ten_bits, crf=28)
    f.video("export.mp4", crf=14)
    f.goes("export.mp4", "Not HDR")


def _ten_bits(stream):
    stream.codec_context.pix_fmt, stream.codec_context.color_trc = "yuv420p10le", 16


@case
def a_second_language_and_subtitles(f):
    with_tracks(f, "large.mkv", tune(1, 3), small=False)
    with_tracks(f, "dubbed.mkv", tune(1, 3), tune(2, 3), languages=("eng", "fra"))
    with_tracks(f, "subtitled.mkv", tune(1, 3), "1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    with_tracks(f, "chapters.mkv", tune(1, 3), chapters=("Arrival", "Leaving"))
    with_tracks(f, "stereo.mkv", np.stack([tune(1, 3), tune(1, 3) / 3]))
    f.stays("dubbed.mkv", "a sound track (fra)")
    f.stays("subtitled.mkv", "a subtitle track")
    f.stays("chapters.mkv", "2 chapters")
    f.stays("stereo.mkv", "stereo sound")


@case
def sound_late_in_a_video(f):
    frames, sound = film(f.seed, 30, 4, (160, 120)), tune(f.seed, 30)
    f.video("muted.mp4", frames, rate=4, sound=sound * (np.arange(len(sound)) < 26 * 16000))
    f.video("whole.mp4", [frame[::2, ::2] for frame in frames], rate=4, sound=sound)
    f.stays("whole.mp4", "sound from 0:26 to 0:30")


@case
def a_moment_of_another_scene(f):
    f.video("plain.mp4", f.frames(12))
    frames = f.frames(12, (160, 120))
    frames[60:66] = film(f.seed + 1, 0.5, size=(160, 120))
    f.video("with a scene.mp4", frames)
    f.stays("with a scene.mp4", "footage from 0:05 to 0:06")


@case
def recordings_joined_byte_by_byte(f):
    scratch = f.path.parents[1] / "scratch"
    parts = [write_video(scratch / f"{n}.ts", film(f.seed + n, 4, size=(160, 120))) for n in range(2)]
    f.video("first.mp4", film(f.seed, 4, size=(160, 120)), crf=14)
    f.file("both.mts").write_bytes(b"".join(part.read_bytes() for part in parts))


# Metadata, which is carried over.


@case
def a_place_caption_and_rating(f):
    f.photo("large.jpg")
    f.small("tagged.jpg", exif=camera(CAPTION, 4, (10.0, 30.0)))
    f.goes("tagged.jpg", "large.jpg.xmp gets its capture time, place, caption, rating")
    f.written["large.jpg.xmp"] = CAPTION, "10,30.000000N", "30,0.000000W", ">4<", "2020-01-01T12:00:00"


@case
def keywords_from_three_standards(f):
    f.photo("large.jpg")
    record = b"\x1c\x02\x19" + struct.pack(">H", 7) + b"harbour"
    resource = b"Photoshop 3.0\0" + b"8BIM\4\4\0\0" + struct.pack(">I", len(record)) + record
    data = jpeg(f.picture.reduce(2))
    f.file("iptc.jpg").write_bytes(
        data[:2] + b"\xff\xed" + struct.pack(">H", len(resource) + 2) + resource + data[2:]
    )
    f.small("xmp.webp", xmp=packet('xmp:Label="Green"'))
    (notes := PngImagePlugin.PngInfo()).add_text("Title", "<Boats & nets>")
    f.small("text.png", pnginfo=notes)
    for name in f.names[1:]:
        f.goes(name, "large.jpg.xmp gets")
    f.written["large.jpg.xmp"] = "harbour", "Green", "&lt;Boats &amp; nets&gt;"


@case
def a_place_in_a_videos_tags(f):
    f.video("large.mp4")
    with_tracks(f, "tagged.mkv", tags={"location": "+48.8500+002.3500/", "title": "The river"})
    f.goes("tagged.mkv", "gets its place and title")
    f.written["large.mp4.xmp"] = "48,51.000000N", "The river"


@case
def captions_that_conflict(f):
    f.photo("large.jpg", exif=camera("One story"))
    f.small("told otherwise.jpg", exif=camera("Another story"))
    f.small("rated 2.jpg", exif=camera(rating=2))
    f.photo("rated 5.jpg", f.picture.reduce(3), exif=camera(rating=5))
    f.stays("told otherwise.jpg", "another caption")
    f.goes("rated 2.jpg")
    f.stays("rated 5.jpg", "another rating")
    f.written["large.jpg.xmp"] = (">2<",)


@case
def a_keeper_with_its_own_sidecar(f):
    f.photo("large.jpg")
    f.file("large.jpg.xmp", media=False).write_bytes(packet('xmp:Rating="3"'))
    f.small("captioned.jpg", exif=camera(CAPTION))
    f.photo("rated.jpg", f.picture.reduce(3), xmp=packet('xmp:Rating="3"'))
    f.stays("captioned.jpg", "never rewritten")
    f.goes("rated.jpg")


@case
def develop_settings_in_a_sidecar(f):
    f.photo("DCIM/a.jpg")
    f.photo("Backup/a.jpg")
    f.file("Backup/a.xmp", media=False).write_bytes(packet('crs:Exposure2012="+0.35"'))
    f.goes("Backup/a.jpg", "Goes with a.xmp")
    f.written["DCIM/a.jpg.xmp"] = "+0.35", "Backup/a.jpg"


@case
def a_takeout(f):
    f.photo("Phone/a.jpg", exif=camera())
    said = {
        "title": "a.jpg",
        "description": "On the way north",
        "photoTakenTime": {"timestamp": "1577876400"},  # The camera's noon, an hour east of UTC.
        "geoData": {"latitude": 0.0, "longitude": 0.0, "altitude": 0.0},
        "people": [{"name": "Grandmother"}],
    }
    long = "a very long name, as a messenger gives to what it receives"
    for name, sidecar in (
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg.supplemental-meta(1).json"),
        ("b.jpg", "b.jpg.json"),
        (f"{long}.jpg", f"{long[:46]}.json"),
    ):
        f.photo(f"Takeout/Trip/{name}", exif=camera())
        f.file(f"Takeout/Trip/{sidecar}", media=False).write_text(json.dumps(said))
        f.goes(f"Takeout/Trip/{name}", f"Goes with {sidecar}")
    f.file("Takeout/Trip/metadata.json", media=False).write_text('{"title": "A trip"}')
    f.written["Phone/a.jpg.xmp"] = "On the way north", "Grandmother", "A trip"


@case
def a_sidecar_that_is_not_understood(f):
    f.photo("large.jpg")
    f.small("annotated.jpg")
    f.file("annotated.json", media=False).write_text('{"shapes": [[1, 2]]}')
    f.stays("annotated.jpg", "Belongs with annotated.json")


# Companions and links.


@case
def an_owners_edits(f):
    f.photo("Phone/IMG_1.jpg", quality=95)
    f.photo("Phone/IMG_E1.jpg", f.picture.crop((40, 30, 440, 330)))
    f.small("Takeout/IMG_1.jpg")
    for folder in "Takeout", "Old Takeout":
        f.photo(f"{folder}/IMG_1-edited.jpg", f.picture.reduce(2).convert("L"))
    f.stays("Phone/IMG_E1.jpg", "its owner's edit of IMG_1.jpg")
    f.stays("Takeout/IMG_1-edited.jpg", "its owner's edit of IMG_1.jpg")
    f.stays("Takeout/IMG_1.jpg", "Belongs with IMG_1-edited.jpg")
    f.goes("Old Takeout/IMG_1-edited.jpg", "Byte-identical")


@case
def a_link_to_a_spare(f):
    f.photo("large.jpg")
    f.small("Sent/small.jpg")
    f.file("Album/favourite", media=False).symlink_to("../Sent/small.jpg")
    f.stays("Sent/small.jpg", "favourite points to small.jpg")
