"""What an export can hold, and the layouts that it can take beside Twinsight's own table."""

from enum import StrEnum

# Hard negatives offered at a time: about a quarter of an hour's labelling.
USUAL_NEGATIVES = 200


class Preset(StrEnum):
    DISC21 = "disc21"
    VSC2022 = "vsc2022"
    HUGGING_FACE = "huggingface"


class Verdicts(StrEnum):
    """Whose verdicts an export holds. The first two give one row a pair."""

    CURRENT = "current"
    SETTLED = "settled"
    EVERYONE = "everyone"


class Negatives(StrEnum):
    """Unlabelled pairs that an export can add as distinct, on the model's word."""

    VARIANT = "variant"
    NEAREST = "nearest"
