"""Checks that compare a segment with the rest of its job, and with a translation memory."""

from apeqe_core.consistency.full_stops import with_job
from apeqe_core.consistency.job import Job
from apeqe_core.consistency.members import Member, members_of
from apeqe_core.consistency.reference import Reference

__all__ = ["Job", "Member", "Reference", "members_of", "with_job"]
