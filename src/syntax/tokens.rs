//! Visits the tree as a flat sequence of tokens, which covers every byte exactly once.

use super::{Block, Content, Item, Leaf, Marker, Node, NodeKind, Span, Tail};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// Indentation, or spaces between other tokens, outside flow collections.
    Blank,
    Comment,
    Eol,
    /// A dash, or a key's colon with the spaces before it.
    Marker,
    /// Brackets, commas, colons and spacing inside a flow collection; anchors and tags.
    Syntax,
    Text,
}

type Visit<'a> = dyn FnMut(Token, Span) + 'a;

fn emit(visit: &mut Visit, token: Token, span: Span) {
    if !span.is_empty() {
        visit(token, span);
    }
}

impl Block {
    pub fn tokens(&self, visit: &mut Visit) {
        self.items.iter().for_each(|item| item.tokens(visit));
        self.below.iter().for_each(|tail| tail.tokens(visit));
    }
}

impl Tail {
    fn tokens(&self, visit: &mut Visit) {
        emit(visit, Token::Blank, self.blanks);
        emit(visit, Token::Comment, self.comment);
        emit(visit, Token::Eol, self.eol);
    }
}

impl Item {
    pub fn tokens(&self, visit: &mut Visit) {
        self.above.iter().for_each(|tail| tail.tokens(visit));
        emit(visit, Token::Blank, self.indent);
        match &self.marker {
            Marker::Key { key, colon } => {
                key.tokens(visit);
                emit(visit, Token::Marker, *colon);
            }
            Marker::Dash(dash) => emit(visit, Token::Marker, *dash),
            Marker::Missing => {}
        }
        emit(visit, Token::Blank, self.gap);
        emit(visit, Token::Syntax, self.properties);
        match &self.value {
            Content::Empty(tail) => tail.tokens(visit),
            Content::Nested { tail, block } => {
                tail.iter().for_each(|tail| tail.tokens(visit));
                block.tokens(visit);
            }
            Content::Leaf(leaf) => leaf.tokens(visit),
        }
    }
}

impl Leaf {
    fn tokens(&self, visit: &mut Visit) {
        if let Some(descent) = &self.descent {
            descent.tails.iter().for_each(|tail| tail.tokens(visit));
            emit(visit, Token::Blank, descent.indent);
        }
        self.node.tokens(visit);
        self.tail.tokens(visit);
        emit(visit, Token::Text, self.lines);
    }
}

impl Node {
    pub fn tokens(&self, visit: &mut Visit) {
        let NodeKind::Flow(flow) = &self.kind else {
            return emit(visit, Token::Text, self.span);
        };
        let mut comments = flow.comments.iter().peekable();
        let mut syntax = |visit: &mut Visit, mut from: usize, to: usize| {
            while let Some(comment) = comments.next_if(|comment| comment.start < to) {
                emit(visit, Token::Syntax, Span::new(from, comment.start));
                emit(visit, Token::Comment, *comment);
                from = comment.end;
            }
            emit(visit, Token::Syntax, Span::new(from, to));
        };
        let mut at = self.span.start;
        for node in flow.nodes() {
            syntax(visit, at, node.span.start);
            node.tokens(visit);
            at = node.span.end;
        }
        syntax(visit, at, self.span.end);
    }
}
