from retrieval.models import Library, Paper
from retrieval.sources import LibrarySource
from tests.conftest import import_file
from tests.samples import coral_pdf, glacier_pdf


def test_related_papers_come_once_each_from_the_given_libraries(library):
    coral = import_file(library, coral_pdf()).papers.get()
    import_file(library, glacier_pdf())
    import_file(Library.objects.create(name="Another lab's"), coral_pdf())
    Paper.objects.filter(pk=coral.pk).update(is_retracted=True)

    [found] = LibrarySource([library.pk]).search("larval settlement of coral", limit=5)

    assert (found.paper_id, found.sources, found.is_retracted) == (str(coral.pk), ["library"], True)
    assert coral.passages.filter(page=found.page, text=found.text).exists()
