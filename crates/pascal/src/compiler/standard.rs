//! The standard routines that no declaration could describe, and their names.

use octant_runtime::arithmetic::{Function, Operator};

use self::{StandardFunction as F, StandardProcedure as P};
use crate::types::TypeId;

#[derive(Clone, Copy, Debug)]
pub(super) enum StandardFunction {
    Math(Function),
    ToLong {
        round: bool,
    },
    Step(Operator),
    Limit {
        high: bool,
    },
    Memory(TypeId),
    Port(TypeId),
    /// A test on a text file, by the name of its helper.
    TextTest(&'static str),
    Addr,
    Assigned,
    Chr,
    Concat,
    CSeg,
    DSeg,
    Hi,
    Length,
    Lo,
    Odd,
    Ofs,
    Ord,
    Pi,
    Ptr,
    Random,
    Seg,
    SizeOf,
    SPtr,
    SSeg,
    Swap,
    TypeOf,
}

pub(super) const STANDARD_FUNCTIONS: &[(&str, StandardFunction)] = &[
    ("Abs", F::Math(Function::Abs)),
    ("Addr", F::Addr),
    ("ArcTan", F::Math(Function::ArcTan)),
    ("Assigned", F::Assigned),
    ("Chr", F::Chr),
    ("Concat", F::Concat),
    ("Cos", F::Math(Function::Cos)),
    ("CSeg", F::CSeg),
    ("DSeg", F::DSeg),
    ("Eof", F::TextTest("TextEof")),
    ("Eoln", F::TextTest("TextEoln")),
    ("Exp", F::Math(Function::Exp)),
    ("Frac", F::Math(Function::Frac)),
    ("Hi", F::Hi),
    ("High", F::Limit { high: true }),
    ("Int", F::Math(Function::Int)),
    ("Length", F::Length),
    ("Ln", F::Math(Function::Ln)),
    ("Lo", F::Lo),
    ("Low", F::Limit { high: false }),
    ("Mem", F::Memory(TypeId::BYTE)),
    ("MemL", F::Memory(TypeId::LONGINT)),
    ("MemW", F::Memory(TypeId::WORD)),
    ("Odd", F::Odd),
    ("Ofs", F::Ofs),
    ("Ord", F::Ord),
    ("Pi", F::Pi),
    ("Port", F::Port(TypeId::BYTE)),
    ("PortW", F::Port(TypeId::WORD)),
    ("Pred", F::Step(Operator::Subtract)),
    ("Ptr", F::Ptr),
    ("Random", F::Random),
    ("Round", F::ToLong { round: true }),
    ("SeekEof", F::TextTest("TextSeekEof")),
    ("SeekEoln", F::TextTest("TextSeekEoln")),
    ("Seg", F::Seg),
    ("Sin", F::Math(Function::Sin)),
    ("SizeOf", F::SizeOf),
    ("SPtr", F::SPtr),
    ("Sqr", F::Math(Function::Sqr)),
    ("Sqrt", F::Math(Function::Sqrt)),
    ("SSeg", F::SSeg),
    ("Succ", F::Step(Operator::Add)),
    ("Swap", F::Swap),
    ("Trunc", F::ToLong { round: false }),
    ("TypeOf", F::TypeOf),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum StandardProcedure {
    File(FileProcedure),
    Step(Operator),
    ChangeSet(Operator),
    /// By the name of its helper.
    Stop(&'static str),
    Break,
    Continue,
    Dispose,
    Exit,
    Fail,
    FillChar,
    New,
    Str,
    Val,
}

pub(super) const STANDARD_PROCEDURES: &[(&str, StandardProcedure)] = &[
    ("Assign", P::File(FileProcedure::Assign)),
    ("BlockRead", P::File(FileProcedure::Block("ReadBlock", "ReadSomeBlocks"))),
    ("BlockWrite", P::File(FileProcedure::Block("WriteBlock", "WriteSomeBlocks"))),
    ("Break", P::Break),
    ("Close", P::File(FileProcedure::Close)),
    ("Continue", P::Continue),
    ("Dec", P::Step(Operator::Subtract)),
    ("Dispose", P::Dispose),
    ("Exclude", P::ChangeSet(Operator::Subtract)),
    ("Exit", P::Exit),
    ("Fail", P::Fail),
    ("FillChar", P::FillChar),
    ("Halt", P::Stop("EndProgram")),
    ("Inc", P::Step(Operator::Add)),
    ("Include", P::ChangeSet(Operator::Add)),
    ("New", P::New),
    ("Read", P::File(FileProcedure::Read { line: false })),
    ("ReadLn", P::File(FileProcedure::Read { line: true })),
    ("Reset", P::File(FileProcedure::Open("ResetText", "ResetFile"))),
    ("Rewrite", P::File(FileProcedure::Open("RewriteText", "RewriteFile"))),
    ("RunError", P::Stop("Raise")),
    ("SetTextBuf", P::File(FileProcedure::SetTextBuf)),
    ("Str", P::Str),
    ("Val", P::Val),
    ("Write", P::File(FileProcedure::Write { line: false })),
    ("WriteLn", P::File(FileProcedure::Write { line: true })),
];

#[derive(Clone, Copy, Debug)]
pub(super) enum FileProcedure {
    Assign,
    Close,
    /// The helpers for a text file and for the others.
    Open(&'static str, &'static str),
    /// The helpers without and with a variable for the count.
    Block(&'static str, &'static str),
    SetTextBuf,
    Read {
        line: bool,
    },
    Write {
        line: bool,
    },
}
