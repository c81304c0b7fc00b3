//! Text as the state holds it: words and a tone, with nothing of the terminal in it.

/// How a piece of text is set. The words always say as much as the colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Quiet,
    Strong,
    Good,
    Warning,
    Bad,
}

/// A line in one tone. It is wrapped when it is drawn.
#[derive(Debug, Clone)]
pub struct TextLine {
    pub tone: Tone,
    pub text: String,
}

pub type Text = Vec<TextLine>;

impl TextLine {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self {
            tone,
            text: text.into(),
        }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub fn quiet(text: impl Into<String>) -> Self {
        Self::new(Tone::Quiet, text)
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self::new(Tone::Strong, text)
    }

    pub fn good(text: impl Into<String>) -> Self {
        Self::new(Tone::Good, text)
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self::new(Tone::Warning, text)
    }

    pub fn bad(text: impl Into<String>) -> Self {
        Self::new(Tone::Bad, text)
    }

    pub fn blank() -> Self {
        Self::plain("")
    }
}
