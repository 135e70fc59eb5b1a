//! Tests of the core through its public interface. One binary links much faster than many.

mod actions;
mod battery;
mod examples;
mod expressions;
mod figures;
mod frequencies;
mod generic_fit;
mod hard_data;
mod hidden_answer;
mod history;
mod lessons;
mod messy_tables;
mod optimizers;
mod priors;
mod random_actions;
mod reading;
mod reference;
mod repeating;
mod resumable;
mod rounding;
mod sharing;
mod stored;
mod student_t;
mod support;
mod tables;
mod tasks;
