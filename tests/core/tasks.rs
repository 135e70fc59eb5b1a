//! Tasks under a clock that advances by one millisecond at each reading.

use mle_explorer::data::{
    Cause, DataOptions, ParseOptions, ParseOutput, ParseReport, Support, create_parse_task, parse_dataset,
};
use mle_explorer::task::{AsyncTask, Deadline, Task};
use std::cell::Cell;
use std::task::Poll;

thread_local!(static CLOCK_READ_COUNT: Cell<u32> = const { Cell::new(0) });

fn read_advancing_clock() -> f64 {
    CLOCK_READ_COUNT.replace(CLOCK_READ_COUNT.get() + 1).into()
}

/// Returns the output, and the progress at each yield.
fn run_in_slices<T: Task>(mut task: T, slice_duration: f64) -> (T::Output, Vec<f64>) {
    let mut progress = Vec::new();
    loop {
        match task.poll_until(&Deadline::from_duration(read_advancing_clock, slice_duration)) {
            Poll::Pending => progress.push(task.get_progress()),
            Poll::Ready(output) => {
                assert_eq!(task.get_progress(), 1.0);
                return (output, progress);
            }
        }
    }
}

fn create_sum_task(term_count: u32, work_per_term: usize) -> AsyncTask<'static, u64> {
    AsyncTask::new(|context| async move {
        let mut sum = 0;
        for term in 1..=term_count {
            sum += u64::from(term);
            context.set_progress(f64::from(term) / f64::from(term_count));
            context.yield_if_expired(work_per_term).await;
        }
        sum
    })
}

#[test]
fn task_yields_when_its_deadline_expires() {
    assert_eq!(run_in_slices(create_sum_task(8, usize::MAX), 2.5), (36, vec![0.375, 0.75]));
    assert_eq!(create_sum_task(8, usize::MAX).poll_until(&Deadline::NEVER), Poll::Ready(36));
}

#[test]
fn task_advances_under_an_expired_deadline() {
    assert_eq!(run_in_slices(create_sum_task(4, usize::MAX), -1.0), (10, vec![0.25, 0.5, 0.75, 1.0]));
}

#[test]
fn small_units_of_work_share_a_clock_reading() {
    let initial_count = CLOCK_READ_COUNT.get();
    assert_eq!(run_in_slices(create_sum_task(100_000, 1), f64::INFINITY), (5_000_050_000, vec![]));
    assert!((5..50).contains(&(CLOCK_READ_COUNT.get() - initial_count)));
}

#[test]
fn subtask_shares_the_deadline_and_a_range_of_the_progress() {
    let task = AsyncTask::new(|context| async move {
        context.run_subtask(create_sum_task(2, usize::MAX), 0.0..0.5).await
            + context.run_subtask(create_sum_task(4, usize::MAX), 0.5..1.0).await
    });
    assert_eq!(run_in_slices(task, 0.5), (13, vec![0.25, 0.5, 0.625, 0.75, 0.875, 1.0]));
}

#[test]
fn index_loops_resume_where_they_yielded() {
    let task = AsyncTask::new(|context| async move {
        let mut visited = Vec::new();
        let visit = |index| {
            visited.push(index);
            context.add_work(usize::MAX);
        };
        context.visit_indexes(2..6, visit).await;
        let found = context.find_index(0..100_000, |index| index * index > 50).await;
        (visited, found, context.test_all(0..100_000, |index| index < 99_999).await)
    });
    let (output, progress) = run_in_slices(task, -1.0);
    assert_eq!(output, (vec![2, 3, 4, 5], Some(8), false));
    assert!(progress.len() > 10);
}

/// Reads `text` in the shortest slices. Asserts that one call gives the same output, and that the task yielded at
/// least once for every `BYTES_PER_YIELD` of text.
fn parse_in_slices(text: &str, support: Support, has_predictors: bool) -> (ParseOutput, Vec<f64>) {
    const BYTES_PER_YIELD: usize = 16_384;
    let options = ParseOptions { model_title: "Model", support, has_predictors, choices: &DataOptions::default() };
    let (output, progress) = run_in_slices(create_parse_task(text.into(), options), 0.5);
    let mut report = ParseReport::default();
    assert!(output == ParseOutput { result: parse_dataset(text, options, &mut report), report }, "{text:.40}");
    assert!(progress.len() >= text.len() / BYTES_PER_YIELD, "{} yields for {text:.40}", progress.len());
    assert!(progress.is_sorted());
    (output, progress)
}

fn format_values(count: u32, separator: &str) -> String {
    (0..count).map(|index| format!("{index}.5")).collect::<Vec<_>>().join(separator)
}

fn list_values(count: u32) -> Vec<f64> {
    (0..count).map(|index| f64::from(index) + 0.5).collect()
}

#[test]
fn large_lists_are_read_in_slices() {
    let [column, list] = ["\n", ", "].map(|separator| format_values(50_000, separator));
    let texts = [
        column.replace('\n', "\r\n"),
        format!("x = np.array([{list}])"),
        format!("heights: {list}"),
        format!("\"{}\"", format_values(50_000, "\",\"")),
        "# é comment\n".repeat(200_000) + &column,
        "\n".repeat(2_000_000) + &column,
        " ".repeat(2_000_000) + &format_values(50_000, " "),
        "some words here\n".repeat(20_000) + &column,
        column,
        list,
    ];
    for text in texts {
        let (output, _) = parse_in_slices(&text, Support::Real, false);
        assert!(output.result.is_ok_and(|dataset| dataset.values == list_values(50_000)), "{text:.40}");
    }
}

#[test]
fn large_pairs_are_read_in_slices() {
    let list = format_values(50_000, ", ");
    let pairs: Vec<String> = list_values(50_000).iter().map(|value| format!("{value},{value}")).collect();
    for text in [format!("x <- c({list})\ny = [{list}]"), pairs.join("\n"), pairs.join(" "), pairs.join("; ")] {
        let dataset = parse_in_slices(&text, Support::Real, true).0.result.unwrap();
        assert!(dataset.values == list_values(50_000) && dataset.predictors == dataset.values, "{text:.40}");
    }
}

#[test]
fn wide_table_is_read_in_slices() {
    let header: String = (2..10_000).map(|index| format!(",c{index}")).collect();
    let rows: String = (0..30).map(|index| format!("\n{index}.5,{index}.5{}", ",7".repeat(9998))).collect();
    let (output, _) = parse_in_slices(&format!("x,y{header}{rows}"), Support::Real, true);
    assert_eq!(output.result.unwrap().values, list_values(30));
    assert_eq!(output.report.preview.hidden_column_count, 9960);
}

#[test]
fn letters_of_one_cell_are_read_in_slices() {
    let (output, progress) = parse_in_slices(&"HHTH".repeat(250_000), Support::Binary, false);
    assert!(output.result.unwrap().values == [1.0, 1.0, 0.0, 1.0].repeat(250_000));
    let final_stage_count = progress.iter().filter(|&fraction| Some(fraction) == progress.last()).count();
    assert!(final_stage_count > 100);
}

#[test]
fn progress_has_no_large_step() {
    let (_, progress) = parse_in_slices(&format_values(50_000, "\n"), Support::Real, false);
    assert!(progress.windows(2).all(|pair| pair[1] - pair[0] < 0.05));
    assert!(progress[0] < 0.05 && progress[progress.len() - 1] > 0.95);
}

#[test]
fn line_end_across_two_chunks_counts_once() {
    // Lines of three bytes put a `\r` at the end of a chunk of any size that is a power of two.
    let (output, _) = parse_in_slices(&("1\r\n".repeat(50_000) + "l70"), Support::Real, false);
    assert_eq!(output.result.unwrap_err().cause.get_line(), Some(50_001));
}

#[test]
fn limits_are_checked_in_slices() {
    let cases = [
        ("\n".repeat(5_000_001), Cause::TooManyLines),
        ("1 ".repeat(2_000_002), Cause::TooManyObservations),
        ("1,".repeat(100_000) + "\0", Cause::BinaryFile),
        (("1\t".repeat(10_001) + "\n").repeat(20), Cause::TooManyColumns),
    ];
    for (text, expected) in cases {
        assert_eq!(*parse_in_slices(&text, Support::Real, false).0.result.unwrap_err().cause, expected);
    }
}
