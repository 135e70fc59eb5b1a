//! Random tables in many layouts: each gives its own numbers or a message, and a clean one gives no message.

use mle_explorer::data::{ParseReport, parse_dataset};
use mle_explorer::model::Rng;
use mle_explorer::session::api;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

struct Table {
    model: &'static str,
    delimiter: &'static str,
    /// The header, then the observations. The response is last.
    rows: Vec<Vec<String>>,
    values: Vec<f64>,
}

fn create_table(random: &mut Rng) -> Table {
    let (delimiter, decimals) = (*[",", ";", "\t", " "].choose(random).unwrap(), random.random_range(0..4));
    let mark = if delimiter != "," && decimals < 3 && random.random_bool(0.3) { "," } else { "." };
    let (has_index, has_predictor) = (random.random_bool(0.3), random.random_bool(0.4));
    let headings = [has_index.then_some("id"), Some("pupil"), has_predictor.then_some("dose"), Some("effect")];
    let (mut rows, mut values) = (vec![headings.iter().flatten().map(|name| name.to_string()).collect()], Vec::new());
    for index in 1..random.random_range(4..12) {
        let [x, y] = [(); 2].map(|()| format!("{:.decimals$}", random.random_range(100.0..900.0)));
        values.push(y.parse().unwrap());
        let name = ["Al", "Bo", "Cy", "Di"][index % 4].to_string();
        let cells = [has_index.then(|| index.to_string()), Some(name), has_predictor.then_some(x), Some(y)];
        rows.push(cells.into_iter().flatten().map(|cell| cell.replace('.', mark)).collect());
    }
    Table { model: if has_predictor { "linear" } else { "normal" }, delimiter, rows, values }
}

fn parse_values(table: &Table) -> (String, Option<Vec<f64>>) {
    let text = table.rows.iter().map(|row| row.join(table.delimiter)).collect::<Vec<_>>().join("\n");
    let scenario = api::create_scenario(table.model, "", "", 0).unwrap();
    let dataset = parse_dataset(&text, scenario.get_parse_options(), &mut ParseReport::default());
    (text, dataset.ok().map(|dataset| dataset.values))
}

#[test]
fn titles_blank_rows_comments_and_footnotes_change_nothing() {
    for seed in 0..3000 {
        let mut random = Rng::seed_from_u64(seed);
        let mut table = create_table(&mut random);
        let (row_count, row_index) = (table.rows.len(), random.random_range(1..table.rows.len()));
        let insertions: [(usize, &[&str]); 6] = [
            (0, &[]),
            (0, &["Results of the spring survey"]),
            (0, &["Survey 2024", ""]),
            (row_index, &[""]),
            (row_index, &["# checked 3 times"]),
            (row_count, &["", "Note: 2 pupils were absent"]),
        ];
        let (index, lines) = *insertions.choose(&mut random).unwrap();
        table.rows.splice(index..index, lines.iter().map(|line| vec![line.to_string()]));
        let (text, values) = parse_values(&table);
        assert_eq!(values, Some(table.values), "{text:?}");
    }
}

#[test]
fn one_fault_never_gives_other_numbers() {
    for seed in 0..6000 {
        let mut random = Rng::seed_from_u64(seed);
        let mut table = create_table(&mut random);
        let (row_index, last) = (random.random_range(1..table.rows.len()), table.rows[0].len() - 1);
        let (total, row) = (table.values.iter().sum::<f64>(), &mut table.rows[row_index]);
        match seed % 8 {
            0 => row[last].replace_range(1..2, "o"),
            1 => row[last].insert(1, ' '),
            2 => row[last].insert_str(0, table.delimiter),
            3 => {
                row[last] =
                    row[last].chars().map(|symbol| ".,".find(symbol).map_or(symbol, |mark| [',', '.'][mark])).collect()
            }
            4 => row[last] = "-999".into(),
            5 => row[0].insert(0, '"'),
            6 => table.rows[0][last] = "2023".into(),
            _ => {
                let mut total_row = row.clone();
                (total_row[0], total_row[last]) = ("Total".into(), format!("{total:.0}"));
                table.rows.push(total_row);
            }
        }
        let (text, values) = parse_values(&table);
        assert!(values.is_none_or(|values| values == table.values), "{text:?}");
    }
}
