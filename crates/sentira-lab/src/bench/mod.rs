//! Measures the model and the command, and prints Markdown tables.

mod accuracy;
mod behaviour;
mod languages;
mod peers;
mod speed;

pub use accuracy::accuracy;
pub use peers::vader;
pub use speed::Speed;
