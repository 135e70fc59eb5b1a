//! Data as people type, paste and save it: the same numbers as clean data, or a message that says why not.

use crate::support::Widget;
use mle_explorer::data::parse_number;
use mle_explorer::model::Rng;
use rand::{RngExt, SeedableRng};

/// Every failure is reported at once, because one change to the reader often moves several.
fn assert_all_read(model: &str, texts: &[&str], values: &[f64], predictors: &[f64], skipped: usize) {
    let mut failures = Vec::new();
    for text in texts {
        let mut widget = Widget::new(&[("model", model), ("data", text)]);
        let session = &widget.explorer.session;
        let read = (session.sample.values.clone(), session.sample.predictors.clone(), session.report.skipped);
        if read != (values.to_vec(), predictors.to_vec(), skipped) {
            failures.push(format!("{text:?} gave {read:?} {}", widget.get_alerts()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn single_values_in_many_dresses() {
    let texts = [
        "1.5 -2 1000",
        "1.5, -2, 1000",
        "1.5,-2,1000,",
        "1.5;-2;1000",
        "1.5\t-2\t1000",
        "1.5|-2|1000",
        "1.5\r-2\r1000\r",
        " +1.5 \n\n\n −2 \n 1e3 ",
        "1.5 -2\n1000",
        "1.5, -2,\n1000",
        "[1.5, -2, 1000]",
        "x <- c(1.5, -2, 1000)",
        "data = np.array([1.5, -2.0,\n  1000.])",
        "[[1.5], [-2], [1000]]",
        "[1]    1.5   -2.0\n[3] 1000.0",
        "array([ 1.5 -2. 1000. ])",
        "1,5 -2 1000",
        "1,5\n-2\n1000",
        "{1,5; -2; 1000}",
        "x\n1.5\n-2\n\"1,000.0\"",
        "name,x\nAl 5'11\",1.5\nBo 6'1\",-2\nCy 6'0\",1000",
        "x\n1.5\n-2\n1\u{a0}000",
        "\"x\"\n\"1.5\"\n\"-2\"\n\"1000\"",
        "y\n1.5\n-2\n1000",
        "Body height (cm)\n1.5\n-2\n1000",
        "2026 survey\nheight\n1.5\n-2\n1000",
        "# note, 3\n1.5\n-2\n# more\n1000",
        "Title,,\n,,\nname,x,note\nA,1.5,\nB,-2,\"odd, very\"\nC,1000,\n,,",
        "sep=;\nname;x\nA;1,5\nB;-2\nC;1000",
        "\"\",\"x\"\n\"1\",1.5\n\"2\",-2\n\"3\",1000",
        ",x\n0,1.5\n1,-2\n2,1000",
        "id,x\n17,1.5\n4,-2\n9,1000",
        "   x\n1  1.5\n2 -2.0\n3 1000",
        "name\tx\nAnn Lee\t1.5\nBo\t-2\nCy\t1000",
        "A,1.5\nB,-2\nC,1000",
        "name x\nA 1.5\nB -2\nC 1000",
        "name,x\n\"two\nlines\",1.5\nB,-2\nC,1000",
        "date,x\n2026-01-01,1.5\n2026-01-02,-2\n2026-01-03,1000",
        "Rows,3\n\nname,x\nA,1.5\nB,-2\nC,1000",
        "name,x,passed\nA,1.5,yes\nB,-2,no\nC,1000,yes",
        "| name | x |\n|---|---|\n| A | 1.5 |\n| B | -2 |\n| C | 1000 |",
        "Sample 1: 1.5, -2, 1000",
        "heights: 1.5, -2, 1000",
        "order,x\n#1001,1.5\n#1002,-2\n#1003,1000",
        "#run 2\n1.5 kg\n-2 kg\n1000 kg",
        "```csv\nx\n1.5\n-2\n1000\n```",
        "Report\n\"\"\nx\n1.5\n-2\n1000",
        "km/s above 299000\n1.5 -2 1000",
        "day,x\nDay 1,1.5\nDay 2,-2\nDay 3,1000",
        "name,x\n,furlongs\nA,1.5\nB,-2\nC,1000",
        "name x note\nA 1.5 ok\nB -2 ok\nC 1000 late\n\nNote: 2 pupils were absent",
        "x,\n1.5,\n-2,\n1000,",
        "'1.5', '-2', '1000'",
        "Report, spring 2026\nx\n1.5\n-2\n1000",
    ];
    assert_all_read("normal", &texts, &[1.5, -2.0, 1000.0], &[], 0);
}

#[test]
fn missing_values_are_counted() {
    let texts = [
        "1 NA 2 3",
        "1,,2,3",
        "1\nn/a\n2\n3",
        "[1, null, 2, 3]",
        "name,x\nA,1\nB,\nC,2\nD,3",
        "x\nNaN\n1\n2\n3",
        "NA\n1\n2\n3",
        "x\n1\n#N/A\n2\n3",
        "name,x\nA,\nB,1\nC,2\nD,3",
        "x\n1\n\"\"\n2\n3",
    ];
    assert_all_read("normal", &texts, &[1.0, 2.0, 3.0], &[], 1);
}

#[test]
fn outcomes_count_the_same_whichever_comes_first() {
    let texts = [
        "T H H",
        "tails, Heads, HEADS",
        "THH",
        "T\nH\nH",
        "t,h,h",
        "B R R",
        "blue red red",
        "no yes yes",
        "N Y Y",
        "F T T",
        "[False, True, True]",
        "0,1,1",
        "c(\"T\", \"H\", \"H\")",
        "flip\nT\nH\nH",
        "name,age,passed\nA,31,no\nB,25,yes\nC,40,yes",
        "id,y\n1,0\n2,1\n3,1",
        "TH H",
        "y\nno\nyes\nyes",
        "sale\nfalse\ntrue\ntrue",
        "toss\ntails\nheads\nheads",
        "x,y\n5,n\n7,y\n9,y",
    ];
    assert_all_read("bernoulli", &texts, &[0.0, 1.0, 1.0], &[], 0);
}

#[test]
fn pairs_in_many_dresses() {
    let texts = [
        "1,5\n2,7\n3,6",
        "1 5\n2 7\n3 6",
        "1\t5\n2\t7\n3\t6",
        "x,y\n1,5\n2,7\n3,6",
        "Y,X\n5,1\n7,2\n6,3",
        "[[1, 5], [2, 7], [3, 6]]",
        "(1, 5), (2, 7), (3, 6)",
        "(1, 5)\n(2, 7)\n(3, 6)",
        "1,5; 2,7; 3,6",
        "1,5 2,7 3,6",
        "1 5; 2 7; 3 6",
        "a;b\n1,0;5\n2;7,0\n3;6",
        "name,dose,effect\nA,1,5\nB,2,7\nC,3,6",
        ",dose,effect\n0,1,5\n1,2,7\n2,3,6",
        "Trial 4\n\ndose (mg)\teffect\n1\t5\n2\t7\n3\t6",
        "x,y\n-,-\n1,5\n2,7\n3,6",
        "Y (cm),X (s)\n5,1\n7,2\n6,3",
        "x = [1, 2, 3]\ny = [5, 7, 6]",
        "y <- c(5,7,6)\nx <- c(1,2,3)",
        "speed mph distance ft\n1 5\n2 7\n3 6",
    ];
    assert_all_read("linear", &texts, &[5.0, 7.0, 6.0], &[1.0, 2.0, 3.0], 0);
}

#[test]
fn what_is_unclear_or_impossible_is_named() {
    let cases = [
        ("normal", "x\n1\n2\noops\n4", "Line 4: “oops”"),
        ("normal", "2.5x\n1\n2", "Line 1: “2.5x”"),
        ("normal", "oops 1 2", "“oops”"),
        ("bernoulli", "Haeds\nTails\nHeads", "Line 1: “Haeds”"),
        ("bernoulli", "tals\ntails\nheads", "Line 1: “tals”"),
        ("normal", "1,170,\n2,180,\n3,175,", "Several columns"),
        ("normal", "170\t65\n180\t80\n175\n160\t55", "Several columns"),
        ("normal", "170,\n180,80\n175,70", "Several columns"),
        ("normal", "Student Height (cm)\n1 170\n2 180\n3\n4 160", "Line 4"),
        ("normal", "year,price\n2020,$5\n2021,$6", "Several columns"),
        ("normal", "id,v\n1,<5\n2,<5\n3,7", "“<5”"),
        ("normal", "12,500, 13,250, 9,800", "“12,500”"),
        ("poisson", "[1,000, 2,000]", "“1,000”"),
        ("bernoulli", "H 8\nT 2", "frequency table"),
        ("bernoulli", "sex\nM\nF\nF", "Line 2: “M”"),
        ("bernoulli", "M\nF\nF", "Line 1: “M”"),
        ("normal", "1,5;-2;1.000", "“1.000”"),
        ("normal", "x\n1.5\n-2\n1,000", "Line 4: “1,000”"),
        ("normal", "name,x\nA,55\nB,61\nC,20\nMittelwert,45.33", "Line 5"),
        ("normal", "town,100\nA,1.5\nB,2.4\nC,3.1", "Line 1: “100”"),
        ("weibull", "hours,state\n5,failed\n8,censored\n12,failed", "“state”"),
        ("linear", ",x\n1,5\n2,7\n3,9", "row numbers"),
        ("normal", "x\n1\n2\n3\u{fffd}", "UTF-8"),
        ("poisson", "0: 109\n1: 65\n2: 22", "Several columns"),
        ("normal", "name,h\nA,170\nB,180\nSD,7.07", "“SD”"),
        ("normal", "rnorm(10, 0, 1)", "rnorm"),
        ("normal", "player,h\nAl,4\n#2,5\nBo,6", "Line 3: “#2”"),
        ("normal", "tag,h\nAl,4\n#new,5\nBo,6", "Line 3: “#new”"),
        ("normal", "1.5 x 10^3\n2.5 x 10^3\n9 x 10^2", "Line 1: “10^3”"),
        ("normal", "1 1/2\n2 1/4\n3 3/4", "“1/2”"),
        ("normal", "1.5 million\n900 thousand\n2 million", "“million”"),
        ("normal", "[{\"h\":170},{\"h\":165}]", "only values"),
        ("normal", "c(1:10)", "only values"),
        ("normal", "- 5 3 - 2", "dash"),
        ("normal", "Ann Lee 170\nBob 180\nCy 175", "Line 1"),
        ("normal", "≈170\n180\n175", "≈170"),
        ("bernoulli", "yes\nno\nmaybe", "Line 3: “maybe”"),
        ("normal", "x\nabout 1\n2\n3", "“about 1”"),
        ("normal", "x\n６６\n2\n3", "“６６”"),
        ("normal", "1 2\n3 oops 4\n5", "“oops”"),
        ("normal", "name,x\nA,oops\nB,2\nC,3", "Line 2: “oops”"),
        ("normal", "A,1\nB,oops\nC,3\nD,4", "Line 2: “oops”"),
        ("normal", "1\n2\noops", "Line 3: “oops”"),
        ("normal", "1\noops\n2", "Line 2: “oops”"),
        ("normal", "1\n2\nbad\nworse", "Line 3: “bad”"),
        ("normal", "x\n1,234\n2,345", "comma"),
        ("normal", "1,5", "comma"),
        ("normal", "x\n1.5\n2,5", "2"),
        ("normal", "name,x\nA,1\nB,2,5\nC,3", "Line 3"),
        ("normal", "name,x\nA,1\nB,2\nTotal,3", "“Total”"),
        ("normal", "a,b\n1,2\n3,4", "“a”, “b”"),
        ("normal", "10% 20%", "“10%”"),
        ("normal", "1 1e-999", "1e-999"),
        ("normal", "just words", "“just”"),
        ("normal", "PK\u{3}\u{4}\0\0", "not plain text"),
        ("poisson", "1,000\n2,000", "comma"),
        ("poisson", "1 9007199254740993", "9007199254740993"),
        ("binomial", "3 11", "“11”"),
        ("beta", "0.5 1.5", "“1.5”"),
        ("bernoulli", "H T X H", "“X”"),
        ("bernoulli", "cat dog cat", "“cat”"),
        ("bernoulli", "red blue green red", "“green”"),
        ("normal", "x\n940.685\n1150.366\n830,166", "Line 4"),
        ("normal", "Al,,22\nBo,28\nCy,21", "Line 1"),
        ("normal", "Al22.5\nBo,28.5\nCy,21.5", "Line 1"),
        ("normal", "Day 1,17\nDay 2,16\nDay 3,20", "“3,20”"),
        ("normal", "l9\n93\n60", "“l9”"),
        ("normal", "2007\n1978.5\n2011.2\n1815.6", "“2007”"),
        ("normal", "x\n217\n-75\n362\n-999", "“-999”"),
        ("normal", "name,h\nA,170\nB,165\nC,180\nD,175\n,690\n,172.5", "lines 6 and 7"),
        ("normal", "170\n165\n180\n175\n\n172.5\n6.45", "lines 6 and 7"),
        ("normal", "n,h\nA,170\nB,165\nC,180\nD,175\nMittel,172.5\nStreuung,6.45", "lines 6 and 7"),
        ("normal", "g,v\nA,1\nA,2\nSubtotal A,3\nB,5\nB,9\nSubtotal B,14", "lines 4 and 7"),
        ("normal", "state,n\nAll states,100\nA,20\nB,30\nC,15\nD,35", "Line 2"),
        ("normal", "trial,frequency\n1,440\n2,442\n3,439", "frequency table"),
        ("normal", "h\n170\n-9\n165\n180\n172", "“-9”"),
        ("normal", "h\n170\n-1\n165\n180\n172", "“-1”"),
        ("normal", "1 | 2 3 5\n2 | 0 4 4\n3 | 1 2 8", "Several columns"),
        ("poisson", "No,Students\n0,30\n1,45\n2,15", "Several columns"),
        ("bernoulli", "J\nH\nT\nH", "“J”"),
        ("linear", "1 2 3", "pairs"),
        ("linear", "x,y\n1,\n2,\n3,", "numbers for y"),
        ("logistic", "1,0\n2,2", "Line 2: “2”"),
    ];
    let mut failures = Vec::new();
    for (model, text, mention) in cases {
        let mut widget = Widget::new(&[("model", model), ("data", text)]);
        if widget.get_alerts().is_empty() || !widget.get_text().contains(mention) || !widget.get_sample().is_empty() {
            failures.push(format!("{text:?} gave {:?} {}", widget.get_sample(), widget.get_alerts()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn columns_and_labels_can_be_named() {
    let table = "a,b,pet\n1,2,dog\n3,4,cat";
    assert_eq!(Widget::new(&[("model", "normal"), ("data", table), ("column", "B")]).get_sample(), [2.0, 4.0]);
    assert_eq!(
        Widget::new(&[("model", "normal"), ("data", table)]).use_control("column", "1").get_sample(),
        [1.0, 3.0]
    );
    assert_eq!(
        Widget::new(&[("model", "normal"), ("data", "1 2\n3 4"), ("column", "all")]).get_sample(),
        [1.0, 2.0, 3.0, 4.0]
    );
    assert_eq!(Widget::new(&[("data", table), ("labels", "cat, dog")]).get_sample(), [0.0, 1.0]);
}

#[test]
fn text_past_a_limit_is_refused_and_the_sample_stays() {
    let mut widget = Widget::new(&[("data", "H T")]);
    assert!(widget.use_control("data", &"1 ".repeat(1_000_001)).get_alerts().contains("1,000,000"));
    assert!(widget.use_control("data", &" ".repeat((64 << 20) + 1)).get_alerts().contains("64 MB"));
    assert_eq!(widget.get_sample(), [1.0, 0.0]);
}

#[test]
fn decimals_are_rounded_as_the_standard_library_rounds_them() {
    let mut random = Rng::seed_from_u64(11);
    for _ in 0..20_000 {
        let (magnitude, decimals) = (10_f64.powi(random.random_range(0..14)), random.random_range(0..15));
        let text = format!("{:.decimals$}", random.random_range(-magnitude..magnitude));
        assert_eq!(parse_number(&text), Ok(text.parse().unwrap()), "{text}");
    }
}
