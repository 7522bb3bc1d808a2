//! Every weight that decides which text is cut first.
//!
//! The cost of a cut is the size of its words (see `WORD`), times the weight of its `Role`, times
//! the factor of its `Kind`. The cheapest text is cut first.

/// Declares an enum, and a method that returns the value written after each variant's `=>`.
macro_rules! table {
    ($name:ident::$method:ident -> $value:ty { $($variant:ident => $entry:expr,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub fn $method(self) -> $value {
                match self { $(Self::$variant => $entry,)* }
            }
        }
    };
}

// The purpose of a part of a description. Text with a higher weight is cut later.
table!(Role::weight -> f64 {
    Needless => 0.02, // Repeats, file names and praise
    Pitch => 0.2,     // Advertising, such as "Ideal for beginners."
    Detail => 0.6,
    Keywords => 0.7,
    Phrases => 1.6,   // Quoted phrases that a user might say
    Caveat => 1.8,    // A detail with a negation, such as "It never deletes files."
    Pointer => 2.0,   // Which other skill to use
    When => 2.2,      // When to use the skill
    Purpose => 3.0,   // What the skill does
    Topics => 8.0,    // A list of topics, each with a short explanation
    Limit => 60.0,    // When not to use the skill
});

// The kind of text that a cut removes, with its name in reports and the factor for its cost.
table!(Kind::strategy_and_factor -> (&'static str, f64) {
    ExampleBlock => ("example-block", 1.0),
    FileReference => ("file-reference", 1.0),
    PastedField => ("pasted-field", 1.0),
    FinalBlank => ("final-blank", 1.0),
    RepeatedPhrase => ("repeated-phrase", 1.0),
    PhraseVariant => ("phrase-variant", 1.0),
    Boast => ("boast", 1.0),
    Filler => ("filler", 1.0),
    LongBlurb => ("long-blurb", 2.0),
    Parenthesis => ("parenthesis", 0.6),
    Sentence => ("sentence", 0.7),
    Clause => ("clause", 0.7),      // The end of a sentence, starting at a clause
    Examples => ("clause", 1.2),    // The end of a sentence, starting at examples or an aim
    RestOfList => ("clause", 4.0),  // The end of a sentence, starting at a list item
    Means => ("clause", 5.0),       // The end of a sentence, starting at a word like `using`
    Complement => ("clause", 12.0), // The end of a sentence, starting at `for`, `that`, etc.
    ListItem => ("list-item", 1.0),
    TriggerPhrase => ("trigger-phrase", 1.0),
    SecondLanguage => ("second-language", 30.0), // Costly: they may not be translations
});

/// The base cost of cutting a word, a name like `GitHub`, and a Chinese, Japanese or Korean letter.
pub const WORD: f64 = 9.0;
pub const NAME: f64 = 15.0;
pub const WIDE_CHARACTER: f64 = 2.0;
/// The factor for the cost of cutting a word that still occurs elsewhere in the description.
pub const REPEATED_WORD: f64 = 0.3;
/// The extra cost of a cut at the start of the text (0.5 is 50%). Authors put what matters first.
pub const START: f64 = 0.5;
/// How many characters below the limit a result may be for free, and the cost of each further one.
pub const SLACK: usize = 40;
pub const UNUSED_CHARACTER: f64 = 3.0;
