/* The figures that the tool worked out. */
/* exported data, records */

const data = JSON.parse(document.getElementById("data").textContent);

/* An object for each row of a table. */
function records({fields, rows}) {
    return rows.map(row => {
        const record = {};
        fields.forEach((name, i) => record[name] = row[i]);
        return record;
    });
}
