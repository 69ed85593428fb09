"""The layouts that an export can take, beside Twinsight's own table."""

from enum import StrEnum


class Preset(StrEnum):
    DISC21 = "disc21"
    VSC2022 = "vsc2022"
    HUGGING_FACE = "huggingface"
