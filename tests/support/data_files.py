"""Writing small data files, and seeing what a reader makes of them."""

import zipfile
from collections import Counter

from vsop.data.options import Options
from vsop.data.report import Report


def told(**clauses):
    return Report(Options(**clauses))


def read(reader, folder, content, name="data.csv", **clauses):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return reader(path, told(**clauses))


def sets(records):
    return [set(records.items(index)) for index in range(len(records))]


def workbook(path, sheets, merged="Z1:Z1"):
    """A minimal .xlsx file from {name: rows}."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    listing = links = ""
    with zipfile.ZipFile(path, "w") as archive:
        for n, (name, rows) in enumerate(sheets.items(), 1):
            listing += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
            links += f'<Relationship Id="r{n}" Target="worksheets/s{n}.xml" Type="x/worksheet"/>'
            body = ""
            for r, row in enumerate(rows, 1):
                cells = "".join(cell(value, f"{chr(65 + c)}{r}") for c, value in enumerate(row))
                body += f'<row r="{r}">{cells}</row>'
            merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
            sheet = f"<worksheet><sheetData>{body}</sheetData>{merges}</worksheet>"
            archive.writestr(f"xl/worksheets/s{n}.xml", sheet)
        main = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        root = f'<Relationship Id="r" Target="xl/workbook.xml" Type="{main}/officeDocument"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book = f'<workbook xmlns:r="{main}"><sheets>{listing}</sheets></workbook>'
        archive.writestr("xl/workbook.xml", book)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
    return path


def terms(data):
    """How often each item set is in what a loader gave."""
    return Counter(dict(data.value.terms()))
