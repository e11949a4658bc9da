// What the programs are given to open, by path in the home folder.
const page = `<!doctype html><meta charset="utf-8"><title>Seed order</title>
<h1>Seed order</h1><p>Choose what to plant this spring. <a href="#terms">Delivery terms</a></p>
<form><label>Customer <input value="Ann Lee"></label>
<label>Region <select><option>North<option>South</select></label>
<label><input type="checkbox" checked> Gift wrap</label><label><input type="radio"> Express</label>
<button type="button">Recalculate</button></form>
<table><tr><th>Plant<th>Packets<tr><td>Radish<td>12<tr><td>Spinach<td>30</table>
<details><summary>Storage advice</summary>Keep dry.</details>`;

const letter = `<?xml version="1.0" encoding="UTF-8"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text>
<text:h text:outline-level="1">Harvest report</text:h><text:p>The season began late and ended well.</text:p>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
<table:table-cell><text:p>Radish</text:p></table:table-cell><table:table-cell><text:p>Plenty</text:p></table:table-cell>
</table:table-row></table:table></office:text></office:body></office:document>`;

export const documents: Record<string, string> = {
  'garden/notes.txt': 'Water the tomatoes before noon.\nOrder more compost.\n',
  'garden/stock.csv': 'Plant,Packets,Supplier\nRadish,12,Meadow\nSpinach,30,Orchard\n',
  'garden/order.html': page,
  'garden/report.fodt': letter,
  'garden/photos/caption.txt': 'The first frost\n',
};
