"""Makes a download and a grading worksheet in the layouts of Moodle 4.5."""

import csv
import io
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

DUE = datetime(2026, 2, 9, 23, 59)
"""A Monday, on the site's clock."""
ZONE = "Europe/Berlin"


@dataclass(frozen=True)
class Language:
    titles: str
    participant: str
    submitted: str
    late: str
    time: str
    weekdays: str
    maximum: str = "20.00"


LANGUAGES = {
    "en": Language(
        "Identifier,Full name,Email address,Status,Group,Allow submissions from,Due date,"
        "Cut-off date,Grade,Maximum grade,Grade can be changed,Last modified (submission),"
        "Last modified (grade),Feedback comments",
        "Participant ", "Submitted for grading", "{} days {} hours late",
        "{w}, {d} February 2026, %I:%M %p", "Monday Tuesday Wednesday Thursday Friday",
    ),
    "de": Language(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Abgabebeginn,Fälligkeitsdatum,"
        "Letzte Abgabemöglichkeit,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
        "Teilnehmer/in", "Zur Bewertung abgegeben", "{} Tage {} Stunden zu spät",
        "{w}, {d}. Februar 2026, %H:%M", "Montag Dienstag Mittwoch Donnerstag Freitag", "20,00",
    ),
    "fr": Language(
        "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Autoriser la remise dès le,"
        "Date limite,Date butoir,Note,Note maximale,La note peut être modifiée,"
        "Dernière modification (travail remis),Dernière modification (note),Feedback",
        "Participant", "Remis pour évaluation", "{} jours {} heures en retard",
        "{w} {d} février 2026, %H:%M", "lundi mardi mercredi jeudi vendredi", "20,00",
    ),
    "zh": Language(
        "标识符,全名,电子邮件地址,状态,小组,开始时间,截止时间,最后期限,成绩,最高分,允许更改成绩,"
        "上次修改\uff08作业\uff09,上次修改\uff08评分\uff09,反馈意见",
        "参与人", "已提交请评分", "迟{} 天 {} 小时",
        "2026年2月{d}日 {w} %H:%M", "星期一 星期二 星期三 星期四 星期五",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Participant:
    number: int
    name: str
    code: str | None = None
    hours_late: float = -2
    status: str | None = None
    extension: int = 0
    override: int = 0
    """Days, as with `extension`."""
    team: tuple[int | None, str] | None = None
    login: str = ""

    @property
    def time(self):
        return DUE + timedelta(hours=self.hours_late)


def download(people, *, flat=False, anonymous=False):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        folders = {x.team or (x.number, x.name): x for x in people if x.code}
        for (number, name), person in folders.items():
            name = "Participant" if anonymous else name.replace("_", " ").replace("'", "")
            stem = f"{name}_{number}" if number else name
            path = f"{stem}_assignsubmission_file{'_' if flat else '/'}sums.py"
            archive.writestr(zipfile.ZipInfo(path, person.time.timetuple()[:6]), person.code)
    return stream.getvalue()


def worksheet(people, language="en", *, hours_ahead=0, anonymous=False):
    """`hours_ahead` is how far the teacher's clock is ahead of the site's."""
    words = LANGUAGES[language]

    def shown(time):
        time += timedelta(hours=hours_ahead)
        weekday = words.weekdays.split()[time.weekday()]
        return time.strftime(words.time.format(w=weekday, d=time.day))

    rows = [words.titles.split(",")]
    for x in people:
        due, has_work = DUE + timedelta(days=x.override), x.code or x.status
        status = [x.status or words.submitted if has_work else "No submission"]
        if x.extension:
            status.append(f"Extension granted until: {shown(due + timedelta(days=x.extension))}")
        elif has_work and x.time > due:
            status.append(words.late.format((x.time - due).days, (x.time - due).seconds // 3600))
        login = x.login or x.name.split()[0].lower()
        rows.append([
            f"{words.participant}{x.number}", x.name, f"{login}@example.edu",
            " - ".join([*status, "", ""]), x.team and x.team[1], "", shown(due), "", "",
            words.maximum, "Yes", shown(x.time) if has_work else "-", "-", "",
        ])  # fmt: skip
    unused = [1, 2] * anonymous + [4] * (not any(x.team for x in people))
    unused += [5, 6, 7] * (not any(x.override for x in people))
    kept = ([cell for i, cell in enumerate(row) if i not in unused] for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(kept)
    return "\ufeff" + text.getvalue()


def grades_in(filled):
    """The grades of an uploaded worksheet, in the order of its rows."""
    return [row[-6].replace(",", ".") for row in csv.reader(io.StringIO(filled))][1:]
