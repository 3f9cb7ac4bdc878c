"""One paper with its key and solutions, to look at before the class's are built."""

from msgspec.structs import replace

from qbank.build.earlier import PREVIEW
from qbank.build.folder import Destination, file_stems
from qbank.build.papers import Build
from qbank.build.printing import Printing, printed
from qbank.build.word import keep_edited
from qbank.documents.booklets import booklets, screen_booklet
from qbank.exams.record import Record


def write_preview(record: Record, into: Destination, printing: Printing) -> Build:
    """No record is saved, and none of a build's files changes."""
    (stem,) = file_stems([paper.version for paper in record.papers])
    wanted = [each for each in booklets(record) if not each.sheets_alone]
    named = [replace(each, name=f"{PREVIEW}/{stem}-{each.name}", duplex=False) for each in wanted]
    files = printed(named, replace(printing, format=printing.singly() or ("pdf",)))
    if "html" in printing.format:
        page = screen_booklet(f"{PREVIEW}/{stem}-questions", record, record.papers[0])
        files |= printed([page], replace(printing, format=("html",)))
    in_order = sorted(files, key=lambda name: (not name.endswith(("-questions.pdf", "-questions.docx")), name))
    notes = tuple(keep_edited(into.folder, files))
    return Build(into.folder, into.write({name: files[name] for name in in_order}), record, notes)
