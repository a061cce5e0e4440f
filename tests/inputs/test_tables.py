"""An ordinary table gives the clean one's scenario; one that is in doubt says where and why."""

import csv
import datetime
import io
import sys
import unicodedata
import zipfile

import openpyxl
import pytest

from battlesim.core.errors import InputError
from battlesim.inputs.files import read_file
from battlesim.inputs.tables import Column, read_table
from battlesim.scenario import load
from tests.scenario.mill import TOP, by_name, collection, feature, refusal, write

READS_TRAITS = TOP.replace("corsican-ogre", "simplicity")
CLEAN = """\
name,side,parent,arm,men,guns,quality,traits,x,y,at,arrives
Armée,red,,hq,,,,,-1500.5,0,,
Légère,,Armée,light_infantry,2400,,good,"rifles, ancien_regime",-1200.25,10,,
Guns,,Armée,foot_artillery,160,8,,,-1000,-300,,06:30
Horse,,Armée,light_cavalry,1000,,,,-1500,400,,
Blue HQ,blue,,hq,,,,,500,0,,
Guard,,Blue HQ,heavy_cavalry,1800,,elite,,,,Mill,
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))
SHEET = [[float(c) if c.lstrip("-").replace(".", "").isdigit() else c for c in r] for r in ROWS]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def swapped(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets or {"Forces": SHEET}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([cell if cell != "" else None for cell in row])
    if edit:
        edit(book.worksheets[0])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def with_cells(**cells):
    return workbook(lambda sheet: [sheet.__setitem__(*cell) for cell in cells.items()])


def rezipped(content, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


def tabled(folder, content, named=None, top=READS_TRAITS, files=None):
    content = content if isinstance(content, bytes) else content.encode()
    name = "army.xlsx" if content.startswith(b"PK") else "army.csv"
    write(folder, f"{top}forces: {named or name}\n", files)
    (folder / name).write_bytes(content)
    return load(folder)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return tabled(tmp_path_factory.mktemp("clean"), CLEAN)


def test_the_clean_table_is_read_rightly(clean):
    light, guns = by_name(clean.setup.forces)["Légère"], by_name(clean.setup.forces)["Guns"]
    assert (light.parent, light.men, light.at) == ("Armée", 2400, (-1200.25, 10))
    assert (light.traits, guns.guns, guns.arrives.t) == ({"rifles", "ancien_regime"}, 8, 1800)


SEMICOLONS = saved(delimiter=";")
COMMAS = swapped(SEMICOLONS, "0.5", "0,5", "0.25", "0,25")
ZERO_RESULT = rezipped(with_cells(J6=777), b"<v>777<", b"<f>J2</f><v>0<")
ORDINARY = {
    "0 for every blank": saved([cell or "0" for cell in row] for row in ROWS),
    "0 men in a battery": swapped(CLEAN, "160", "0"),
    "semicolons": SEMICOLONS,
    "tabs": saved(delimiter="\t"),
    "all quoted": saved(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be")},
    "a title": f'sep=;\n"Order" of battle, 1806\nName;Jena\n\n{SEMICOLONS}',
    "empty rows": swapped(CLEAN, "\nBlue", "\n\n , ,\n# Blue\nBlue") + ",,,\n",
    "a total": f"{CLEAN}Total,,,,5360,8\n",
    "the header again": swapped(CLEAN, "\nBlue", f"\n{','.join(ROWS[0])}\nBlue"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "reversed": saved(row[::-1] for row in [ROWS[0], *ROWS[:0:-1]]),
    "stray spaces": saved([f" {c}\u00a0".replace("e H", "e  H") for c in row] for row in ROWS),
    "capitals": saved([row[0], *map(str.upper, row[1:])] for row in ROWS),
    "other headings": swapped(
        CLEAN, "name,", "Unit,", "arm,men", "Type,Strength", "x,y", "X (m),Y"
    ),
    "words": swapped(CLEAN, "light_cavalry", "Light Cavalry", "ancien_regime", "Ancien Régime"),
    "regiments": swapped(CLEAN, "light_cavalry", "Hussars", "heavy_cavalry", "cuirassier"),
    "dragoons": swapped(CLEAN, "heavy_cavalry", "dragoons", "light_infantry", "Jäger"),
    "dashes": swapped(CLEAN, "hq,,,", "hq,-,n/a,", "-300", "\u2212300"),
    "from R": swapped(CLEAN, "hq,,,", "hq,NA,NA,"),
    "accents apart": CLEAN.replace("Armée", unicodedata.normalize("NFD", "Armée"), 2),
    "thousands commas": swapped(CLEAN, "2400", '"2,400"', ",1000", ',"1,000"', "-1000", '"-1,000"'),
    "thousands spaces": swapped(CLEAN, "2400", "2 400", "1800", "1\u202f800", ",1000", ",1'000"),
    "thousands points": swapped(COMMAS, "2400", "2.400", "1000", "1.000", "1200", "1.200"),
    "thousands points alone": swapped(CLEAN, "2400", "2.400", ",1000", ",1.000"),
    "floats": swapped(CLEAN, "2400", "2400.0", "1800", "1.8E+03"),
    "three decimals": swapped(CLEAN, "2400", "2400.000", "160", "160.000"),
    "decimal commas": COMMAS,
    "a pair in one cell": swapped(CLEAN, "-1500,400,", ',,"-1500, 400"'),
    "a time": swapped(CLEAN, "06:30", "6.30 am"),
    "xlsx": workbook(),
    "xlsx with other sheets": workbook(Notes=[["Name"], ["Me"]], Army=[["Jena"], [], *SHEET], X=[]),
    "xlsx with text for numbers": with_cells(E3="2,400", E7="1800"),
    "xlsx with a time": with_cells(L4=datetime.time(6, 30)),
    "xlsx with a rounding error": rezipped(workbook(), b">2400<", b">2400.0000000000005<"),
    "xlsx with a formula": rezipped(workbook(), b"<v>2400<", b"<f>4*600</f><v>2400<"),
    "xlsx with a result of 0": rezipped(ZERO_RESULT, b' fullCalcOnLoad="1"', b""),
    "xlsx with a Windows line break": with_cells(A6="Blue_x000D_\nHQ"),
    "xlsx with an empty formula": rezipped(with_cells(F3='=""'), b'r="F3"', b'r="F3" t="str"'),
    "xlsx with a merged parent": workbook(lambda sheet: sheet.merge_cells("C3:C5")),
    "xlsx with a wrong size": rezipped(workbook(), b'ref="A1:L7"', b'ref="A1:B2"'),
}


@pytest.mark.parametrize("form", ORDINARY)
def test_an_ordinary_table_gives_the_clean_one_s_scenario(clean, tmp_path, form):
    scenario = tabled(tmp_path, ORDINARY[form])
    assert (scenario.fingerprint, scenario.warnings) == (clean.fingerprint, ())


def test_an_encoding_that_is_assumed_is_named(clean, tmp_path):
    scenario = tabled(tmp_path, CLEAN.encode("cp1252"))
    (warning,) = scenario.warnings
    assert "army.csv: this is not Unicode, so Windows-1252 is assumed" in warning
    assert scenario.fingerprint == clean.fingerprint


def test_a_unit_may_have_0_in_the_columns_of_a_headquarters(clean, tmp_path):
    more = ["aides", "order_delay", "courier_speed", "instant_messages", "stays_until"]
    rows = [ROWS[0] + more, *(r + ["" if r[3] == "hq" else "0"] * len(more) for r in ROWS[1:])]
    assert tabled(tmp_path, saved(rows)).fingerprint == clean.fingerprint


def test_columns_that_are_not_read_get_one_warning(clean, tmp_path):
    rows = [[*ROWS[0], "Commander", "Uniform", ""], *([*r, "Ney", "a,\nb", "?"] for r in ROWS[1:])]
    scenario = tabled(tmp_path, saved(rows))
    (warning,) = scenario.with_changes({"forces.Guns.guns": 6}).warnings
    assert warning.endswith("row 1: columns that are not read: 'Commander', 'Uniform', number 15")
    assert scenario.fingerprint == clean.fingerprint
    (tmp_path / "plain.csv").write_text(CLEAN, encoding="utf-8")
    assert scenario.with_changes({"forces": "plain.csv"}).warnings == ()


WHOLE = swapped(SEMICOLONS, "0.5", "0", "0.25", "0")
NOTED = [[*row, note] for row, note in zip(ROWS, ["notes", "", "D", "D", "", "", ""], strict=True)]
DOUBTFUL = {
    "row 4: x: '-1.000' is ambiguous; write -1000 or -1": swapped(WHOLE, "-1000", "-1.000"),
    "row 4: men: '160.000' is ambiguous": swapped(WHOLE, "160", "160.000"),
    "row 3: men: expected a whole number, not '2.4'": swapped(CLEAN, "2400", "2.4"),
    "row 3: men: expected a whole number, not '24,00 men'": swapped(WHOLE, "2400", "24,00 men"),
    "row 3: men: expected a whole number, not 'NaN'": swapped(CLEAN, "2400", "NaN"),
    "row 5: this row has too many cells; if '1,000'": swapped(CLEAN, ",1000", ",1,000"),
    "row 3: a quote is not closed": saved(NOTED).replace(",D", ',"'),
    "row 7: a quote is not closed": swapped(CLEAN, "Mill", '"Mill'),
    "'Cavalry' is ambiguous; write light_cavalry or heavy_cavalry": swapped(
        CLEAN, "light_cavalry", "Cavalry"
    ),
    "row 1: unknown column 'x (km)'": swapped(CLEAN, ",x,", ",x (km),"),
    "row 1: duplicate column 'men'": swapped(CLEAN, "guns,q", "MEN,q"),
    "row 2: no 'arm' column": "Jena\n" + swapped(CLEAN, ",arm,", ",branch,"),
    "row 1: there are no rows": saved(ROWS[:1]),
    "row 8: forces.Total Eclipse.arm: this key is missing": f"{CLEAN}Total Eclipse,,Armée,,500",
    "the table is empty": "\n",
    "this is not UTF-8": CLEAN.encode("cp1252").replace(b"Mill", b"\x8dMill"),
    "give `x` and `y`, not `lon` and `lat`": "name,side,arm,lon,lat\nA,red,hq,11,50",
    "sheet Forces, row 3: men: this formula has no saved result": with_cells(E3="=4*600"),
    "row 6: y: this formula has no saved result": ZERO_RESULT,
    "row 3: forces.Légère.men: a unit needs `men`": swapped(CLEAN, "2400", "0"),
    "row 3: parent: the spreadsheet shows #REF!": with_cells(C3="#REF!"),
    "row 4: name: the spreadsheet has made this a date": with_cells(A4=datetime.date(2020, 1, 4)),
    "row 3: men: expected a whole number, not '2.405'": with_cells(E3=2.405),
    "row 4: men: one number is merged": workbook(lambda sheet: sheet.merge_cells("E3:E4")),
    "the sheets Old, New each hold a table; say which to read, as in army.xlsx#Old": workbook(
        Old=SHEET, New=SHEET
    ),
    "this is damaged": workbook()[:900],
    "save it as xlsx or CSV": b"\xd0\xcf\x11\xe0" + bytes(600),
}


@pytest.mark.parametrize("said", DOUBTFUL)
def test_a_table_in_doubt_is_refused(tmp_path, said):
    assert said in refusal(tabled, tmp_path, DOUBTFUL[said])


def test_each_side_may_have_its_own_sheet(clean, tmp_path):
    book = workbook(Red=SHEET[:5], Blue=[SHEET[0], *SHEET[5:]])
    both = tabled(tmp_path, book, "[army.xlsx#Red, army.xlsx#blue]")
    assert both.fingerprint == clean.fingerprint
    assert "did you mean 'Blue'?" in refusal(tabled, tmp_path, book, "army.xlsx#Bleu")


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl.reader.excel", None)
    assert "battlesim-napoleonic[excel]" in refusal(tabled, tmp_path, ORDINARY["xlsx"])


@pytest.mark.parametrize(
    ("crs", "road"),
    [("EPSG:4326", [[8.99, 0], [9.01, 0]]), ("EPSG:32632", [[499_000, 0], [501_000, 0]])],
)
def test_longitude_and_latitude_serve_on_any_projected_map(tmp_path, crs, road):
    table = "name;side;parent;arm;men;Longitude;Latitude\n" + "".join(
        f"{side};{side};;hq\n{side} foot;;{side};infantry;900;{lon};0\n"
        for side, lon in [("red", "8,991"), ("blue", "9,009")]
    )
    files = {"map.geojson": collection(feature("road", "LineString", road))}
    scenario = tabled(tmp_path, table, top=TOP.replace("local", crs), files=files)
    # A degree of the equator is 111,319.5 m.
    assert scenario.value("forces.blue foot.at") == pytest.approx((1001.9, 0), abs=0.1)
    assert scenario.value("forces.red foot.at") == pytest.approx((-1001.9, 0), abs=0.1)


def test_the_reader_serves_any_table(tmp_path):
    path = tmp_path / "battles.csv"
    path.write_text("Some battles\nBattle;Men;Front km\nJena;96.000;7,5\nEylau;120.000;4,250\n")
    columns = [
        Column("name", also="battle", required=True),
        Column("men", "count"),
        Column("front_km", "number"),
    ]
    assert [(row.number, row.cells) for row in read_table(read_file(path), columns).rows] == [
        (3, {"name": "Jena", "men": 96_000, "front_km": 7.5}),
        (4, {"name": "Eylau", "men": 120_000, "front_km": 4.25}),
    ]


def with_column(heading, cell):
    """The first headquarters alone has a value in it."""
    return [[*ROWS[0], heading], [*ROWS[1], cell], *([*row, ""] for row in ROWS[2:])]


@pytest.mark.parametrize("key", ["order_delay", "staff_time"])
@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        (datetime.timedelta(minutes=30), 1800),
        (datetime.timedelta(hours=25, seconds=5), 90_005),
        (datetime.time(0, 30), 1800),
        (datetime.time(0), 0),
        ("0:30:00", 1800),
        ("0 days 01:00:30", 3630),
        ("1 day, 0:00:00", 86_400),
        ("0:00", 0),
        (30, 1800),
    ],
)
def test_a_spreadsheets_duration_is_that_long(tmp_path, key, cell, seconds):
    rows = with_column(key, cell)
    for content in workbook(Forces=rows), saved(rows):
        assert tabled(tmp_path, content).value(f"forces.Armée.{key}") == seconds


def test_a_duration_that_may_be_hours_or_minutes_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"row 2: order_delay: '1:30' .* write 90 min or 90 s"):
        tabled(tmp_path, saved(with_column("order_delay", "1:30")))


@pytest.mark.parametrize("key", ["decisive", "instant_messages"])
@pytest.mark.parametrize(("cell", "flag"), [("1.0", True), ("1,0", True), ("0.0", False)])
def test_a_flag_that_pandas_has_made_a_decimal_is_still_a_flag(tmp_path, key, cell, flag):
    assert tabled(tmp_path, saved(with_column(key, cell))).value(f"forces.Armée.{key}") is flag
    with pytest.raises(InputError, match="true or false"):
        tabled(tmp_path, saved(with_column(key, "1.5")))


@pytest.mark.parametrize(("key", "cell"), [("courier_loss", "0.15"), ("order_delay", "0:30:00")])
def test_a_total_may_add_up_any_column(tmp_path, key, cell):
    rows = with_column(key, cell)
    total = ["Total", *[""] * (len(ROWS[0]) - 1), cell]
    plain = tabled(tmp_path, saved(rows))
    assert tabled(tmp_path, saved([*rows, total])).setup == plain.setup
