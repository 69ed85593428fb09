"""Which names are worth opening. What a file really holds is decided by its bytes."""

import os


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


RAW = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf srw x3f"
)
PHOTO = RAW | _suffixes(
    "apng avif avifs bmp gif heic heif hif ico jfif jp2 jpe jpeg jpg jxl mpo pbm pgm png pnm ppm psd"
    " tga tif tiff webp"
)
VIDEO = _suffixes(
    "264 265 3g2 3gp asf avi divx dv f4v flv h264 h265 hevc m1v m2t m2ts m2v m4v mkv mod mov mp4"
    " mpe mpeg mpg mts mxf ogm ogv qt rm rmvb tod ts vob webm wmv"
)


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def is_media_name(name: str) -> bool:
    suffix = suffix_of(name)
    return suffix in PHOTO or suffix in VIDEO
