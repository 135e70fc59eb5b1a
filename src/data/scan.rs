//! Passes over a text of any length, which yield between chunks.

use crate::task::TaskContext;

pub const CHUNK_SIZE: usize = 4096;

type CharPredicate = fn(char) -> bool;

pub async fn visit_chunks(context: &TaskContext, mut text: &str, visit: &mut dyn FnMut(&str)) {
    while !text.is_empty() {
        let (chunk, rest) = text.split_at(text.floor_char_boundary(CHUNK_SIZE));
        visit(chunk);
        text = rest;
        context.yield_if_expired(chunk.len()).await;
    }
}

pub async fn trim_start<'a>(context: &TaskContext, mut text: &'a str, is_trimmed: CharPredicate) -> &'a str {
    while text.starts_with(is_trimmed) {
        let chunk = &text[..text.floor_char_boundary(CHUNK_SIZE)];
        let length = chunk.len() - chunk.trim_start_matches(is_trimmed).len();
        text = &text[length..];
        context.yield_if_expired(length).await;
    }
    text
}

pub async fn trim_end<'a>(context: &TaskContext, mut text: &'a str, is_trimmed: CharPredicate) -> &'a str {
    while text.ends_with(is_trimmed) {
        let start = text.floor_char_boundary(text.len().saturating_sub(CHUNK_SIZE));
        text = &text[..start + text[start..].trim_end_matches(is_trimmed).len()];
        context.yield_if_expired(CHUNK_SIZE).await;
    }
    text
}

pub async fn trim_ends<'a>(context: &TaskContext, text: &'a str, is_trimmed: CharPredicate) -> &'a str {
    trim_end(context, trim_start(context, text, is_trimmed).await, is_trimmed).await
}

/// How often each byte occurs in a text.
pub struct ByteCounts(Vec<usize>);

impl ByteCounts {
    pub fn get_count(&self, byte: u8) -> usize {
        self.0[usize::from(byte)]
    }
}

pub async fn count_bytes(context: &TaskContext, text: &str) -> ByteCounts {
    let mut counts = vec![0; 256];
    visit_chunks(context, text, &mut |chunk| {
        for &byte in chunk.as_bytes() {
            counts[usize::from(byte)] += 1;
        }
    })
    .await;
    ByteCounts(counts)
}
