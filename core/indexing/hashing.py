"""Hashing labelled content in full, so that an edit that spares the sampled bytes cannot inherit a label."""

from contextlib import suppress

from twinsight.core.indexing.recognition import intact_file, keep_digest
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.library import contents
from twinsight.core.library.database import Library
from twinsight.core.media import identity
from twinsight.core.model.errors import UnreadableError


def hash_labelled(library: Library, job: Job, stage: Stage = Stage.IDLE) -> None:
    """Runs on the calling thread, since the disk is its limit. The job shows it as `stage`."""
    wanted = contents.labelled_without_digest(library)
    job.begin(stage, len(wanted))
    for done, content_id in enumerate(wanted):
        job.advance(done)
        if file := intact_file(library, content_id):
            with suppress(UnreadableError):
                keep_digest(library, file, identity.digest(file.path, job.checkpoint))
