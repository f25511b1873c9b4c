"""The tables that commands give: their text, files and charts; and safe writing."""
