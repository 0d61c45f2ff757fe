import pytest

from kontext_agent.endpoint.importer import import_transcripts
from kontext_agent.endpoint.weigher import weigh_outstanding
from kontext_agent.ledger import reports
from kontext_agent.ledger.schema import open_ledger
from kontext_agent.ledger.selection import Selection


@pytest.fixture
def why(machine):
    """Writes the sessions, and explains all that the machine then holds."""

    def why(*sessions, **options):
        for session in sessions:
            session.write(machine.home)
        import_transcripts(machine.folders)
        weigh_outstanding(machine.folders)
        with open_ledger(machine.folders.ledger) as db:
            return reports.why(db, Selection.parse(options))

    return why
