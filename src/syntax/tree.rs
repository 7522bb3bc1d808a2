//! The nodes of the syntax tree. Each comment and space belongs to one node, and moves with it.

use super::Span;

/// The item indices that lead from the root to a value: `[2, 0]` is the first item of the third
/// field. If the frontmatter is valid, the same path also works in [`yaml::Value`].
pub type Path = Vec<usize>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    Map,
    List,
}

/// A block-style map or list, with one item per line.
#[derive(Debug, Clone)]
pub struct Block {
    pub kind: Collection,
    pub items: Vec<Item>,
    /// The comments after the last item that are indented as part of this block.
    pub below: Vec<Tail>,
}

/// The end of a line: spaces, a comment and a line ending, any of which may be empty. It can also
/// be a whole blank line or comment line.
#[derive(Debug, Clone, Copy)]
pub struct Tail {
    pub blanks: Span,
    pub comment: Span,
    pub eol: Span,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub above: Vec<Tail>,
    /// The indentation. It is empty if the item follows a dash, like `key` in `- key: value`.
    pub indent: Span,
    pub column: usize,
    pub marker: Marker,
    /// The spaces between the colon or dash and a value on the same line.
    pub gap: Span,
    /// The value's anchor and tag, if any.
    pub properties: Span,
    pub value: Content,
}

#[derive(Debug, Clone)]
pub enum Marker {
    /// `colon` includes the spaces before it, and may be the full-width `：`.
    Key {
        key: Node,
        colon: Span,
    },
    Dash(Span),
    /// The line has no key or dash. Its value is an error node.
    Missing,
}

#[derive(Debug, Clone)]
pub enum Content {
    Empty(Tail),
    /// There is no `tail` when the block starts on its parent's line, as in `- key: value`.
    Nested {
        tail: Option<Tail>,
        block: Block,
    },
    Leaf(Leaf),
}

/// A scalar or a flow collection as the value of an item.
#[derive(Debug, Clone)]
pub struct Leaf {
    pub descent: Option<Descent>,
    /// For a block scalar, this is only the header, such as `|-`.
    pub node: Node,
    pub tail: Tail,
    /// A block scalar's lines. Otherwise empty.
    pub lines: Span,
}

/// The whitespace and comments between a key and a value that starts on a later line.
#[derive(Debug, Clone)]
pub struct Descent {
    /// The end of the key's line, then any blank and comment lines.
    pub tails: Vec<Tail>,
    pub indent: Span,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

#[derive(Debug, Clone)]
pub enum NodeKind {
    Plain,
    Quoted,
    /// A `|` or `>` scalar. `indent` is the number of spaces before each of its lines.
    BlockScalar {
        indent: usize,
    },
    Alias,
    Flow(Flow),
    Error(Flaw),
}

#[derive(Debug, Clone)]
pub struct Flow {
    pub kind: Collection,
    pub entries: Vec<FlowEntry>,
    /// The comments in this collection, but not those in nested ones.
    pub comments: Vec<Span>,
    /// Whether an entry has an anchor or a tag.
    pub decorated: bool,
}

#[derive(Debug, Clone)]
pub enum FlowEntry {
    Single(Node),
    /// In a list, YAML reads a pair as a map of one entry.
    Pair(Node, Option<Node>),
}

/// The reason why some loader cannot read a piece of text as YAML.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// `: ` in a plain value.
    Colon,
    /// A plain value starts with a character that YAML reserves.
    Indicator,
    /// An unquoted item of a flow collection contains a bracket, as in `[a[0], b]`.
    Bracket,
    /// A value continues where YAML does not allow it, such as on an unindented line.
    Continuation,
    Tab,
    Unprintable,
    /// Text follows the closing quote.
    StrayQuote,
    UnclosedQuote,
    Escape,
    /// A quoted, flow or block value has lines that are not indented enough.
    Shallow,
    /// Brackets, commas or colons of a flow collection do not match.
    Flow,
    /// A line that is not a valid item of the map or list around it.
    Stray,
    /// The text is over the depth limit or the size limit.
    TooBig,
    /// Possibly valid YAML that this parser does not support: `? key`, anchored keys, custom tags.
    Unsupported,
}

/// The item or flow node that a [`Path`] leads to.
#[derive(Debug, Clone, Copy)]
pub enum PathTarget<'a> {
    Item(&'a Item),
    InFlow(&'a Node),
}

impl Tail {
    pub fn span(&self) -> Span {
        Span::new(self.blanks.start, self.eol.end)
    }

    pub fn has_comment(&self) -> bool {
        !self.comment.is_empty()
    }
}

impl Node {
    pub fn flaw(&self) -> Option<Flaw> {
        match self.kind {
            NodeKind::Error(flaw) => Some(flaw),
            _ => None,
        }
    }

    pub fn flow(&self) -> Option<&Flow> {
        match &self.kind {
            NodeKind::Flow(flow) => Some(flow),
            _ => None,
        }
    }

    /// The first error in this node or inside it.
    pub fn first_error(&self) -> Option<(Flaw, Span)> {
        match &self.kind {
            NodeKind::Error(flaw) => Some((*flaw, self.span)),
            NodeKind::Flow(flow) => flow.nodes().find_map(Node::first_error),
            _ => None,
        }
    }
}

impl Flow {
    /// Keys and values, in order.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.entries.iter().flat_map(|entry| {
            let (first, second) = match entry {
                FlowEntry::Single(node) => (node, None),
                FlowEntry::Pair(key, value) => (key, value.as_ref()),
            };
            std::iter::once(first).chain(second)
        })
    }

    /// The values, each with its path relative to this collection.
    pub fn values(&self) -> impl Iterator<Item = (Path, &Node)> {
        self.entries.iter().enumerate().filter_map(|(index, entry)| match (entry, self.kind) {
            (FlowEntry::Single(node), Collection::List) => Some((vec![index], node)),
            (FlowEntry::Pair(_, Some(node)), Collection::List) => Some((vec![index, 0], node)),
            (FlowEntry::Pair(_, Some(node)), Collection::Map) => Some((vec![index], node)),
            _ => None,
        })
    }

    fn locate(&self, path: &[usize]) -> Option<&Node> {
        let (index, rest) = path.split_first()?;
        let (node, rest) = match (self.entries.get(*index)?, self.kind) {
            (FlowEntry::Single(node), _) => (node, rest),
            (FlowEntry::Pair(_, node), Collection::List) => (node.as_ref()?, rest.get(1..)?),
            (FlowEntry::Pair(_, node), Collection::Map) => (node.as_ref()?, rest),
        };
        if rest.is_empty() { Some(node) } else { node.flow()?.locate(rest) }
    }
}

impl Item {
    pub fn leaf(&self) -> Option<&Leaf> {
        match &self.value {
            Content::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    pub fn block(&self) -> Option<&Block> {
        match &self.value {
            Content::Nested { block, .. } => Some(block),
            _ => None,
        }
    }

    pub fn key_node(&self) -> Option<&Node> {
        match &self.marker {
            Marker::Key { key, .. } => Some(key),
            _ => None,
        }
    }

    /// The span of the item's key without the colon, or of the dash for a list item.
    pub fn label(&self) -> Span {
        match &self.marker {
            Marker::Key { key, .. } => key.span,
            Marker::Dash(dash) => *dash,
            Marker::Missing => Span::at(self.indent.end),
        }
    }

    /// The span of the item's lines, without the comments above it.
    pub fn span(&self) -> Span {
        let end = match &self.value {
            Content::Empty(tail) => tail.eol.end,
            Content::Nested { block, .. } => block.end().unwrap_or(self.properties.end),
            Content::Leaf(leaf) => leaf.lines.end,
        };
        Span::new(self.indent.start, end)
    }

    /// Where the value's own text starts.
    pub fn value_start(&self) -> usize {
        match &self.value {
            Content::Empty(tail) => tail.comment.start,
            Content::Nested { block, .. } => {
                block.items.first().map_or(self.properties.end, |first| first.indent.end)
            }
            Content::Leaf(leaf) => leaf.node.span.start,
        }
    }

    /// The spaces, comment and line ending after the value. For a block scalar, those after its
    /// header, such as `|-`.
    pub fn last_tail(&self) -> Option<&Tail> {
        match &self.value {
            Content::Empty(tail) | Content::Leaf(Leaf { tail, .. }) => Some(tail),
            Content::Nested { block, .. } => block.items.last()?.last_tail(),
        }
    }

    /// The first error in this item or below it.
    pub fn first_error(&self) -> Option<(Flaw, Span)> {
        self.key_node().and_then(Node::first_error).or_else(|| match &self.value {
            Content::Empty(_) => None,
            Content::Nested { block, .. } => block.first_error(),
            Content::Leaf(leaf) => leaf.node.first_error(),
        })
    }

    /// Whether the item starts a section, which means that a blank line and then a comment are
    /// above it.
    pub fn starts_section(&self) -> bool {
        self.above.windows(2).any(|pair| !pair[0].has_comment() && pair[1].has_comment())
    }
}

impl Block {
    fn end(&self) -> Option<usize> {
        match self.below.last() {
            Some(tail) => Some(tail.eol.end),
            None => self.items.last().map(|item| item.span().end),
        }
    }

    pub fn first_error(&self) -> Option<(Flaw, Span)> {
        self.items.iter().find_map(Item::first_error)
    }

    pub fn locate(&self, path: &[usize]) -> Option<PathTarget<'_>> {
        let (index, rest) = path.split_first()?;
        let item = self.items.get(*index)?;
        match &item.value {
            _ if rest.is_empty() => Some(PathTarget::Item(item)),
            Content::Nested { block, .. } => block.locate(rest),
            Content::Leaf(leaf) => leaf.node.flow()?.locate(rest).map(PathTarget::InFlow),
            Content::Empty(_) => None,
        }
    }

    pub fn item(&self, path: &[usize]) -> Option<&Item> {
        match self.locate(path)? {
            PathTarget::Item(item) => Some(item),
            PathTarget::InFlow(_) => None,
        }
    }

    /// Returns the block at `path`. The empty path gives this block.
    pub fn block(&self, path: &[usize]) -> Option<&Block> {
        if path.is_empty() { Some(self) } else { self.item(path)?.block() }
    }

    /// Returns the items whose lines contain `offset`, outermost first.
    pub fn items_at(&self, offset: usize) -> Vec<&Item> {
        let mut found = Vec::new();
        let mut block = Some(self);
        while let Some(items) = block.map(|block| &block.items) {
            let above = &items[..items.partition_point(|item| item.indent.start <= offset)];
            let Some(item) = above.last().filter(|item| offset < item.span().end) else { break };
            found.push(item);
            block = item.block();
        }
        found
    }

    /// Visits every item at every depth, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&[usize], &'a Item)) {
        self.walk_from(&mut Vec::new(), visit);
    }

    fn walk_from<'a>(&'a self, path: &mut Path, visit: &mut impl FnMut(&[usize], &'a Item)) {
        for (index, item) in self.items.iter().enumerate() {
            path.push(index);
            visit(path, item);
            if let Some(block) = item.block() {
                block.walk_from(path, visit);
            }
            path.pop();
        }
    }
}
