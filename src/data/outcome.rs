//! Words for the two outcomes of a binary variable.

/// Words for 1 and words for 0 that belong together. A lone "T" is tails, because coins come first.
const VOCABULARIES: [[&[&str]; 2]; 10] = [
    [&["h", "head", "heads"], &["t", "tail", "tails"]],
    [&["r", "red"], &["b", "blue"]],
    [&["r", "red"], &["b", "black"]],
    [&["r", "red"], &["g", "green"]],
    [&["r", "red"], &["w", "white"]],
    [&["y", "yes"], &["n", "no"]],
    [&["t", "true"], &["f", "false"]],
    [&["s", "success"], &["f", "failure", "fail"]],
    [&["p", "pass", "passed"], &["f", "fail", "failed"]],
    [&["w", "win", "won"], &["l", "loss", "lose", "lost"]],
];

/// The user's labels have index 0, so they win a tie.
pub const VOCABULARY_COUNT: usize = VOCABULARIES.len() + 1;

/// Bit i is set if vocabulary i can read a cell.
pub type VocabularyMask = u16;

pub struct Vocabularies<'a> {
    labels: Option<[&'a str; 2]>,
    letter_masks: [VocabularyMask; 128],
}

impl<'a> Vocabularies<'a> {
    pub fn new(labels: Option<&'a [String; 2]>) -> Vocabularies<'a> {
        let labels = labels.map(|[one, zero]| [one.as_str(), zero.as_str()]);
        let mut vocabularies = Vocabularies { labels, letter_masks: [0; 128] };
        for letter in ('a'..='z').chain('A'..='Z') {
            vocabularies.letter_masks[letter as usize] =
                vocabularies.match_word(letter.encode_utf8(&mut [0]), VocabularyMask::MAX);
        }
        vocabularies
    }

    /// The words for 1, then the words for 0.
    fn get_words(&self, vocabulary: usize) -> [&[&'a str]; 2] {
        match (vocabulary.checked_sub(1), &self.labels) {
            (Some(index), _) => VOCABULARIES[index],
            (None, Some(labels)) => [&labels[..1], &labels[1..]],
            (None, None) => [&[], &[]],
        }
    }

    pub fn parse_word(&self, vocabulary: usize, text: &str) -> Option<f64> {
        let has_text = |words: &&[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        self.get_words(vocabulary).iter().position(has_text).map(|side| 1.0 - side as f64)
    }

    /// Those of `candidates` that have the word `text`.
    fn match_word(&self, text: &str, candidates: VocabularyMask) -> VocabularyMask {
        let has_word = |&index: &usize| candidates >> index & 1 == 1 && self.parse_word(index, text).is_some();
        (0..VOCABULARY_COUNT).filter(has_word).map(|index| 1 << index).sum()
    }

    /// The vocabularies that read `text` as one word, or as a run of letters such as `HHTH`. It must not be empty.
    pub fn match_cell(&self, text: &str) -> VocabularyMask {
        let get_letter_mask = |byte: u8| self.letter_masks.get(usize::from(byte)).copied().unwrap_or(0);
        let mut run_mask = VocabularyMask::MAX;
        for &byte in text.as_bytes() {
            run_mask &= get_letter_mask(byte);
            if run_mask == 0 {
                break;
            }
        }
        // Every built-in word starts with its own abbreviation.
        let candidates = get_letter_mask(text.as_bytes()[0]) | VocabularyMask::from(self.labels.is_some());
        run_mask | if candidates & !run_mask == 0 { 0 } else { self.match_word(text, candidates) }
    }

    /// Whether `text` is a word with its letters reordered or one omitted, as in `Haeds` and `yse`.
    pub fn is_misspelt(&self, vocabulary: usize, text: &str) -> bool {
        let count_letter =
            |text: &str, letter: u8| text.bytes().filter(|byte| byte.eq_ignore_ascii_case(&letter)).count();
        self.get_words(vocabulary).into_iter().flatten().any(|word| {
            (word.len().saturating_sub(1).max(2)..=word.len() + 1).contains(&text.len())
                && text.bytes().all(|letter| count_letter(word, letter) > 0)
                && count_letter(text, word.as_bytes()[0]) > 0
                && word.bytes().filter(|&letter| count_letter(text, letter) == 0).count() <= word.len() / 4
        })
    }

    /// A label for the outcome that never occurred, in the style of `seen_label`.
    pub fn suggest_label(&self, vocabulary: usize, side: usize, seen_label: &str) -> String {
        let words = self.get_words(vocabulary)[side];
        if vocabulary == 0 {
            return words[0].into();
        }
        let plural = words[1..].iter().find(|word| seen_label.ends_with(['s', 'S']) && word.ends_with('s'));
        let label = if seen_label.len() == 1 { words[0] } else { plural.unwrap_or(&words[1]) };
        let is_upper_case = seen_label.ends_with(|symbol: char| symbol.is_ascii_uppercase());
        if is_upper_case { label.to_ascii_uppercase() } else { label.into() }
    }
}
