"""The metadata inside a photo or a video."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from PIL import ExifTags, Image, ImageFile, IptcImagePlugin
from PIL.ExifTags import GPS, Base

from twinsight.core.media.metadata import values, xmp
from twinsight.core.model.metadata import Field, Metadata

Found = Iterator[tuple[Field, object]]

_EXIF = {
    Base.ImageDescription: Field.CAPTION,
    Base.Rating: Field.RATING,
    Base.Artist: Field.CREATOR,
    Base.Copyright: Field.COPYRIGHT,
    Base.Make: Field.MAKE,
    Base.Model: Field.MODEL,
    Base.LensModel: Field.LENS,
    Base.ExposureTime: Field.EXPOSURE,
    Base.FNumber: Field.APERTURE,
    Base.ISOSpeedRatings: Field.ISO,
    Base.FocalLength: Field.FOCAL_LENGTH,
    Base.DateTimeOriginal: Field.TAKEN,
    Base.DateTimeDigitized: Field.SAVED,
    Base.DateTime: Field.SAVED,
}
# Windows writes these in UTF-16.
_WINDOWS = {
    Base.XPTitle: Field.TITLE,
    Base.XPComment: Field.COMMENT,
    Base.XPAuthor: Field.CREATOR,
    Base.XPKeywords: Field.KEYWORDS,
    Base.XPSubject: Field.HEADLINE,
}
# By their number in IPTC's application record.
_IPTC = {
    5: Field.TITLE,
    20: Field.ALBUMS,
    25: Field.KEYWORDS,
    80: Field.CREATOR,
    90: Field.CITY,
    92: Field.LOCATION,
    95: Field.STATE,
    101: Field.COUNTRY,
    105: Field.HEADLINE,
    116: Field.COPYRIGHT,
    120: Field.CAPTION,
}
_IPTC_DATE, _IPTC_TIME = 55, 60
# PNG's text chunks and containers' tags, by the last word of their name.
_NAMED = {
    "title": Field.TITLE,
    "description": Field.CAPTION,
    "synopsis": Field.CAPTION,
    "comment": Field.COMMENT,
    "parameters": Field.COMMENT,
    "author": Field.CREATOR,
    "artist": Field.CREATOR,
    "copyright": Field.COPYRIGHT,
    "album": Field.ALBUMS,
    "keywords": Field.KEYWORDS,
    "rating": Field.RATING,
    "make": Field.MAKE,
    "manufacturer": Field.MAKE,
    "model": Field.MODEL,
    "creationdate": Field.TAKEN,
    "date": Field.SAVED,
    "date_recorded": Field.TAKEN,
    "creation_time": Field.SAVED,
    "creation time": Field.SAVED,
}
_ISO_6709 = re.compile(r"([+-]\d+\.?\d*)([+-]\d+\.?\d*)([+-]\d+\.?\d*)?")
# Encoders sign their work in the comment.
_ENCODERS = re.compile(
    r"lav[cf]\d|creator: gd-jpeg|created with (the )?gimp|file written by|lead technologies|intel\(r\)"
    r"|applemark|(optimized|compressed|processed) (by|with)|\*$",
    re.IGNORECASE,
)


def of_photo(image: ImageFile.ImageFile) -> Metadata:
    packet = image.info.get("xmp")
    found = values.tags([*_exif(image.getexif()), *_iptc(image), *_named(image.info)])
    return *found, *(xmp.read(packet.encode() if isinstance(packet, str) else packet) if packet else ())


def of_exif(exif: Image.Exif) -> Metadata:
    packet = exif.get(Base.XMLPacket)
    return *values.tags(_exif(exif)), *(xmp.read(bytes(packet)) if packet else ())


def of_container(tags: Mapping[str, str]) -> Metadata:
    return *values.tags(_named(tags)), *(xmp.read(tags["xmp"].encode()) if tags.get("xmp") else ())


def _exif(exif: Image.Exif) -> Found:
    found: dict[int, Any] = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    yield from ((field, found.get(tag)) for tag, field in _EXIF.items())
    for tag, field in _WINDOWS.items():
        text = bytes(found.get(tag, b"")).decode("utf-16-le", "replace")
        yield field, text.split(";") if field in (Field.KEYWORDS, Field.CREATOR) else text
    comment = found.get(Base.UserComment, b"")
    if isinstance(comment, bytes):  # Its first eight bytes name its encoding.
        wide = comment.startswith(b"UNICODE")
        comment = (
            comment[8:].decode(f"utf-16-{'le' if comment[8:9].strip(bytes(1)) else 'be'}", "replace")
            if wide
            else comment[8:]
        )
    yield Field.COMMENT, comment
    gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
    if GPS.GPSLatitude in gps and GPS.GPSLongitude in gps:
        latitude = values.degrees(gps[GPS.GPSLatitude], str(gps.get(GPS.GPSLatitudeRef)))
        longitude = values.degrees(gps[GPS.GPSLongitude], str(gps.get(GPS.GPSLongitudeRef)))
        yield Field.PLACE, values.place(latitude, longitude)
    below = gps.get(GPS.GPSAltitudeRef) in (1, b"\x01")
    yield Field.ALTITUDE, float(gps.get(GPS.GPSAltitude, 0)) * (-1 if below else 1)


def _iptc(image: ImageFile.ImageFile) -> Found:
    record = {
        number: value
        for (kind, number), value in (IptcImagePlugin.getiptcinfo(image) or {}).items()
        if kind == 2
    }
    yield from ((field, record.get(number)) for number, field in _IPTC.items())
    date, time = record.get(_IPTC_DATE), record.get(_IPTC_TIME)
    if isinstance(date, bytes):
        yield (Field.TAKEN, date + b"T" + time) if isinstance(time, bytes) else (Field.SAVED, date)


def _named(tags: Mapping[Any, Any]) -> Found:
    for key, value in tags.items():
        name = str(key).lower().rpartition(".")[2]
        if name in ("location", "iso6709") and (point := _ISO_6709.match(str(value))):
            yield Field.PLACE, values.place(float(point[1]), float(point[2]))
            yield Field.ALTITUDE, point[3]
        elif field := _NAMED.get(name):
            for tag in values.tags([(field, value)]):
                if not (field is Field.COMMENT and _ENCODERS.match(tag.value)):
                    yield field, tag.value.split(",") if field is Field.KEYWORDS else tag.value
