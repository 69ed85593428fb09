"""An open library, with all of the interface's methods."""

from twinsight.core.api.cleaning import Cleaning
from twinsight.core.api.curating import Curating
from twinsight.core.api.exchange import Exchange
from twinsight.core.api.labelling import Labelling
from twinsight.core.api.scanning import Scanning
from twinsight.core.api.tables import Tables
from twinsight.core.api.thresholds import Thresholds


class Session(Scanning, Tables, Labelling, Curating, Cleaning, Thresholds, Exchange):
    """An open library. Use it from one thread, and close it, or use it in a `with` statement.

    Another thread may read `job.progress`, and call `job.pause`, `job.resume` or `job.cancel`.
    """
