//! A chart as its author wrote it: a tree of names. Nodes, files and code all produce this.

/// Whose conventions a chart follows, where the two differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Nodes, JSON and code. `done` means that a transition's own source finished, and expressions are Godot's.
    #[default]
    Native,
    /// The W3C's. Ids are unique, `done.state.*` and `error.execution` are raised, and expressions are ECMAScript's.
    Scxml,
}

/// What a state does with its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One child is active at a time, if it has any.
    #[default]
    Normal,
    /// Every child is active at once.
    Parallel,
    /// Entering it finishes its parent.
    Final,
    /// Stands for the child that its parent was last in.
    ShallowHistory,
    /// Stands for the leaves that its parent was last in.
    DeepHistory,
}

impl Kind {
    /// Whether this only stands for other states, and is never active itself.
    pub fn is_history(self) -> bool {
        matches!(self, Self::ShallowHistory | Self::DeepHistory)
    }
}

/// How much a transition exits on the way to its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// An active target is left alone, and any other is reached by exiting only what must be.
    #[default]
    Keep,
    /// SCXML's external transition, which always exits its source.
    Reenter,
    /// SCXML's internal transition, which keeps a compound source when every target is inside it.
    Internal,
}

/// A whole chart, before its names are resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// Whose conventions it follows.
    pub dialect: Dialect,
    /// The machine itself. Its children are the top-level states, and its transitions apply in any state.
    pub root: StateDef,
    /// Variables, set in order each time the machine starts.
    pub data: Vec<DataDef>,
}

/// A variable and its first value.
#[derive(Clone, Debug, PartialEq)]
pub struct DataDef {
    /// The variable's name.
    pub key: String,
    /// Its first value, or null.
    pub value: Option<Expr>,
}

/// A state and all that it contains.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateDef {
    /// Unique among its siblings, and free of `/`.
    pub name: String,
    /// What it does with its children.
    pub kind: Kind,
    /// The descendants to start in; for a history state, where to go the first time. Empty means the default.
    pub initial: Vec<String>,
    /// Run when `initial` is followed.
    pub initial_actions: Vec<Action>,
    /// Blocks run on entry. An action that fails ends its own block only.
    pub on_entry: Vec<Vec<Action>>,
    /// Blocks run on exit.
    pub on_exit: Vec<Vec<Action>>,
    /// Events held while this state is active.
    pub deferred: Vec<String>,
    /// Transitions out of it, in order of priority.
    pub transitions: Vec<TransitionDef>,
    /// The states inside it.
    pub children: Vec<StateDef>,
    /// The line that declares it, or 0 outside a file.
    pub line: u32,
}

/// A way out of a state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TransitionDef {
    /// Any of these triggers it: `hit` also matches `hit.fire`, and `*` matches all. None makes it automatic.
    pub events: Vec<String>,
    /// Names or paths, resolved from the source. A leading `/` starts at the machine.
    pub targets: Vec<String>,
    /// Must hold for it to fire.
    pub guard: Option<Expr>,
    /// Seconds that an automatic guard must hold, or that pass after the event.
    pub delay: f64,
    /// How much it exits.
    pub mode: Mode,
    /// Run between the exits and the entries.
    pub actions: Vec<Action>,
    /// The line that declares it, or 0 outside a file.
    pub line: u32,
}

/// Text that only the host understands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expr {
    /// The source, in the chart's dialect.
    pub text: String,
    /// The line that it is on, or 0 outside a file.
    pub line: u32,
}

/// Something that a chart does without code. `E` is how it refers to an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<E = Expr> {
    /// Asks the game to do something.
    Call {
        /// What the game knows the action by.
        name: String,
        /// What goes with it.
        data: Option<E>,
    },
    /// Queues an internal event, which comes before any waiting request.
    Raise {
        /// The event's name.
        event: String,
        /// What goes with it.
        data: Option<E>,
    },
    /// Sends the machine an ordinary event.
    Send {
        /// The event's name.
        event: String,
        /// What goes with it.
        data: Option<E>,
        /// Seconds until it arrives.
        delay: f64,
        /// What [`Action::Cancel`] knows it by.
        id: Option<String>,
    },
    /// Withdraws the delayed events that were sent with this id.
    Cancel {
        /// The id given to [`Action::Send`].
        id: String,
    },
    /// Sets a variable.
    Assign {
        /// The variable's name.
        key: String,
        /// Its new value.
        value: E,
    },
    /// Runs the first branch whose condition holds or is absent.
    If(Vec<(Option<E>, Vec<Action<E>>)>),
    /// Prints a message. One that can't be evaluated stops nothing.
    Log {
        /// Printed as it is.
        label: String,
        /// Printed after the label.
        value: Option<E>,
    },
}
