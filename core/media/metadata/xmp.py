"""XMP packets and sidecars, in the standard properties that photo managers read."""

from collections.abc import Iterator
from fractions import Fraction
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from twinsight.core.media.metadata import values
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.metadata import LISTS, Field, Metadata, Tag

_NAMESPACES = {
    "x": "adobe:ns:meta/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "xmpRights": "http://ns.adobe.com/xap/1.0/rights/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "darktable": "http://darktable.sf.net/",
}
for _prefix, _address in _NAMESPACES.items():
    ElementTree.register_namespace(_prefix, _address)


def _name(prefixed: str) -> str:
    prefix, _, name = prefixed.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{name}"


# Each field's property and how that holds its value, then other properties that say the same.
_PROPERTIES = {
    Field.TAKEN: ("exif:DateTimeOriginal", "text", "photoshop:DateCreated"),
    Field.SAVED: ("xmp:CreateDate", "text"),
    Field.CAPTION: ("dc:description", "Alt", "tiff:ImageDescription"),
    Field.TITLE: ("dc:title", "Alt"),
    Field.HEADLINE: ("photoshop:Headline", "text"),
    Field.COMMENT: ("exif:UserComment", "Alt"),
    Field.RATING: ("xmp:Rating", "text"),
    Field.COLOUR_LABEL: ("xmp:Label", "text"),
    Field.KEYWORDS: ("dc:subject", "Bag"),
    Field.CATEGORIES: ("lr:hierarchicalSubject", "Bag"),
    Field.PEOPLE: ("Iptc4xmpExt:PersonInImage", "Bag"),
    Field.ALBUMS: ("photoshop:SupplementalCategories", "Bag"),
    Field.CREATOR: ("dc:creator", "Seq", "tiff:Artist"),
    Field.COPYRIGHT: ("dc:rights", "Alt", "tiff:Copyright"),
    Field.LOCATION: ("Iptc4xmpCore:Location", "text"),
    Field.CITY: ("photoshop:City", "text"),
    Field.STATE: ("photoshop:State", "text"),
    Field.COUNTRY: ("photoshop:Country", "text"),
    Field.MAKE: ("tiff:Make", "text"),
    Field.MODEL: ("tiff:Model", "text"),
    Field.LENS: ("exifEX:LensModel", "text"),
    Field.EXPOSURE: ("exif:ExposureTime", "fraction"),
    Field.APERTURE: ("exif:FNumber", "fraction"),
    Field.ISO: ("exif:ISOSpeedRatings", "Seq", "exifEX:PhotographicSensitivity"),
    Field.FOCAL_LENGTH: ("exif:FocalLength", "fraction"),
    Field.FORMER_PATHS: ("dc:relation", "Bag"),
}
_FIELDS = {_name(name): field for field, (own, _, *others) in _PROPERTIES.items() for name in (own, *others)}
# These describe the file that they belong to, and would be untrue of any other.
_BOOKKEEPING = tuple(
    map(
        _name,
        [
            "rdf:",
            "xmpMM:",
            "exif:",
            "exifEX:",
            "aux:",
            "tiff:",
            "dc:format",
            "xmp:CreatorTool",
            "xmp:ModifyDate",
            "xmp:MetadataDate",
            "xmp:Thumbnails",
            "photoshop:SidecarForExtension",
            "photoshop:EmbeddedXMPDigest",
            "photoshop:ColorMode",
            "photoshop:ICCProfile",
            "photoshop:LegacyIPTCDigest",
            "photoshop:History",
            "photoshop:DocumentAncestors",
            "crs:RawFileName",
            "digiKam:ImageHistory",
            "digiKam:ImageUniqueID",
        ],
    )
)
# What people write about a picture. The rest of a packet inside a file records how that file was made.
_DESCRIPTIVE = tuple(
    map(
        _name,
        ["dc:", "xmpRights:", "photoshop:", "Iptc4xmpCore:", "Iptc4xmpExt:", "mwg-rs:", "MP:", "digiKam:"],
    )
)
_RDF, _DESCRIPTION, _ENTRY = map(_name, ("rdf:RDF", "rdf:Description", "rdf:li"))
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(packet: bytes, sidecar: bool = False) -> Metadata:
    """All of a sidecar counts, develop settings included, since it exists only for what it says."""
    properties = {element.tag: element for element in _properties(packet)}
    known = [(_FIELDS[name], _texts(element)) for name, element in properties.items() if name in _FIELDS]
    others = (
        Tag(name, ElementTree.canonicalize(ElementTree.tostring(element, "unicode"), strip_text=True))
        for name, element in properties.items()
        if name not in _FIELDS
        and not name.startswith(_BOOKKEEPING)
        and (sidecar or name.startswith(_DESCRIPTIVE))
        and (_texts(element) or any(each.attrib for each in element.iter()))
    )
    return *values.tags([*known, *_position(properties)]), *others


def write(tags: Metadata) -> bytes:
    """A sidecar. The same tags in the same order give the same bytes."""
    root = Element(_name("x:xmpmeta"))
    about = SubElement(SubElement(root, _RDF), _DESCRIPTION, {_name("rdf:about"): ""})
    for field in Field:
        if texts := [tag.value for tag in tags if tag.name == field]:
            about.extend(_elements(field, texts if field in LISTS else [min(texts)]))
    about.extend(ElementTree.fromstring(tag.value) for tag in tags if not tag.is_field)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _properties(packet: bytes) -> Iterator[Element]:
    """A property may be written as an attribute or as an element."""
    try:
        root = ElementTree.fromstring(packet.strip(b"\0 \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UnreadableError("its XMP is damaged") from error
    if (graph := next(root.iter(_RDF), None)) is None:
        raise UnreadableError("it holds no XMP")
    for description in graph:
        yield from (_text(name, text) for name, text in description.attrib.items() if name.startswith("{"))
        for element in description:
            element.tail = None
            yield element


def _texts(element: Element) -> list[str]:
    return [text for text in element.itertext() if text.strip()]


def _position(properties: dict[str, Element]) -> Iterator[tuple[Field, object]]:
    def text(name: str) -> str:
        return "".join(_texts(properties.get(_name(f"exif:GPS{name}"), Element(name)))).strip()

    def degrees(written: str) -> float:
        """Such as `10,30.5N`."""
        return values.degrees(written.rstrip("NSEW").split(","), written[-1:])

    yield Field.PLACE, values.place(degrees(text("Latitude")), degrees(text("Longitude")))
    yield Field.ALTITUDE, "-" * (text("AltitudeRef") == "1") + text("Altitude")


def _elements(field: Field, texts: list[str]) -> Iterator[Element]:
    if field is Field.PLACE:
        for name, sides, text in zip(("Latitude", "Longitude"), ("NS", "EW"), texts[0].split(), strict=True):
            whole, part = divmod(abs(float(text)), 1)
            yield _text(_name(f"exif:GPS{name}"), f"{whole:.0f},{part * 60:.6f}{sides[float(text) < 0]}")
    elif field is Field.ALTITUDE:
        yield _text(_name("exif:GPSAltitude"), _fraction(texts[0].lstrip("-")))
        yield _text(_name("exif:GPSAltitudeRef"), f"{float(texts[0]) < 0:d}")
    else:
        own, form, *others = _PROPERTIES[field]
        if form in ("text", "fraction"):
            # Managers differ in which of the two capture times they read.
            for name in (own, *others):
                yield _text(_name(name), _fraction(texts[0]) if form == "fraction" else texts[0])
        else:
            yield (element := Element(_name(own)))
            array = SubElement(element, _name(f"rdf:{form}"))
            for text in texts:
                SubElement(array, _ENTRY, {_LANGUAGE: "x-default"} if form == "Alt" else {}).text = text


def _text(name: str, text: str) -> Element:
    element = Element(name)
    element.text = text
    return element


def _fraction(text: str) -> str:
    return "{}/{}".format(*Fraction(text).limit_denominator(100_000).as_integer_ratio())
