"""The headings over students' ids and names, in rosters and in responses alike."""

from collections.abc import Container, Iterable

from qbank.core.tables import InputTable, Row, loose

# Best first. Moodle writes them in the user's language.
IDS = (
    *("student id", "id number", "student number", "student no", "roll number", "roll no", "id"),
    *("registration number", "registration no", "reg no", "enrolment number", "enrollment number", "enrollment no"),
    *("candidate number", "matriculation number", "sis user id", "user id", "sid", "roll"),
    *("matrikelnummer", "id-nummer", "numéro d'identification", "numéro étudiant", "número de id", "matrícula"),
    *("org defined id", "student id number", "register number", "register no", "reg number", "regd no", "regn no"),
    *("enrolment no", "candidate no", "matriculation no", "matric number", "matric no", "id no", "matricola"),
    *("admission number", "admission no", "index number", "index no", "hall ticket number", "hall ticket no"),
    *("university roll no", "exam number", "exam no", "usn", "prn", "studentnummer"),
)
USERNAMES = ("username", "login id", "login", "netid", "anmeldename", "nom d'utilisateur", "nombre de usuario")
EMAILS = (
    *("email address", "email", "e-mail-adresse", "adresse de courriel", "dirección de correo", "email id"),
    *("student email", "mail", "courriel", "adresse e-mail", "correo electrónico", "e-mailadres", "indirizzo email"),
)
LOGINS = ("username", "sis login id", *USERNAMES[1:], *EMAILS)
IDENTIFIERS = (*IDS, *LOGINS)

WHOLE_NAMES = (
    *("name", "full name", "student name", "name of student", "name of the student", "student's name"),
    *("candidate name", "name of candidate", "name of the candidate", "student", "nom complet", "nombre"),
)
FIRST_NAMES = (
    *("first name", "given name", "given names", "forename", "forenames", "first"),
    *("vorname", "prénom", "nombre", "voornaam", "nome"),
)
LAST_NAMES = (
    *("last name", "surname", "family name", "last", "nachname", "nom de famille", "nom"),
    *("apellidos", "apellido(s)", "apellido", "achternaam", "cognome", "sobrenome"),
)
NAMES = (*WHOLE_NAMES, *FIRST_NAMES, *LAST_NAMES)


def id_in(row: Row, column: int | None) -> str:
    """Brightspace puts # before each."""
    return row.cell(column).removeprefix("#").strip()


def name_in(row: Row, columns: Iterable[int]) -> str:
    """Without the _ or . that platforms hold for a student who has one name."""
    return " ".join(" ".join(cell for cell in map(row.cell, columns) if cell.strip("_.-")).split())


def name_columns(table: InputTable, taken: Container[int] = ()) -> list[int]:
    """The columns that together give a name, given name first."""

    def column(headings: Iterable[str]) -> int | None:
        found = [column for column in table.columns(*headings) if column not in taken]
        return max(found, key=lambda column: any(row.cell(column) for row in table.rows), default=None)

    first, last, whole = (column(headings) for headings in (FIRST_NAMES, LAST_NAMES, WHOLE_NAMES))
    if first is not None and last is not None:
        return [first, last]
    part = last if first is None else first
    if part is None or whole is None or part == whole:
        return [each for each in (whole, part) if each is not None][:1]
    # Beside one part of a name, "Name" is either the whole of it or the other part.
    filled = [row for row in table.rows if row.cell(part)]
    if 2 * sum(_words(row.cell(part)) <= _words(row.cell(whole)) for row in filled) > len(filled):
        return [whole]
    return [whole, part] if first is None else [part, whole]


def _words(name: str) -> set[str]:
    return set(map(loose, name.replace(",", " ").split()))
