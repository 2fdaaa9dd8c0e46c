//! From instructions to steps.

use iced_x86::Mnemonic;

use super::control;
use super::flags::find_uses;
use super::item::{Item, join};
use super::pairs::{pair, part_of};
use super::select::{Way, handler};
use super::step::{Block, Jump, Step};
use crate::address::ADDRESS_MASK;
use crate::board::{Board, SLEEP_DELAY};
use crate::cpu::Index;
use crate::x86::cache::decode_at;
use crate::x86::op::{Detail, Kind, Operand};
use crate::{FarPtr, Reg};

/// With a way out for each, a step's number still fits a byte.
const MOST_INSTRUCTIONS: usize = 96;

/// `None` if there is nothing to run at `place`.
pub(super) fn translate(board: &Board, place: FarPtr) -> Option<Block> {
    let (mut decoded, longest) = decode_block(board, place);
    let &Item { next_ip: end, elapsed: total, .. } = decoded.last()?;
    let targets: Vec<u16> = decoded.iter().filter_map(Item::target).collect();
    find_uses(&mut decoded);
    let mut items: Vec<Item> = Vec::new();
    for item in decoded {
        let item = Item { is_target: targets.contains(&item.ip), ..item };
        match items.last_mut() {
            Some(before) if let Some(both) = join(before, &item) => *before = both,
            _ => items.push(item),
        }
    }
    // After the instructions come the ways out: at the end, and to each place outside.
    let inside = items.len();
    for ip in [end].into_iter().chain(targets) {
        if !items.iter().any(|item| item.ip == ip) {
            items.push(Item { ip, started: total, jump: None, ..items[0] });
        }
    }
    let (address, length) = (place.linear(), end - place.offset);
    let near_code = (address.wrapping_sub(3), u32::from(length) + 3);
    let part = |at: usize| {
        let item = items[..inside].get(at)?;
        part_of(item.way, &item.op, flags(&items, at))
    };
    let mut last_written = None;
    let steps = (0..items.len()).map(|at| {
        let step = Step { near_code, longest, ..step(&items, at, &mut last_written) };
        let paired = part(at).zip(part(at + 1)).and_then(|(first, second)| pair(first, second));
        Step { run: if at < inside { paired.unwrap_or(step.run) } else { control::leave }, ..step }
    });
    let code = board.ram()[address as usize..][..length.into()].into();
    Some(Block { steps: steps.collect(), address, code, longest: longest.into() })
}

/// Goes on past a jump that is always taken only if an earlier one leads there. Also returns
/// [`Block::longest`].
fn decode_block(board: &Board, start: FarPtr) -> (Vec<Item>, u32) {
    let video = &board.model.video;
    let (mut items, mut place, mut elapsed, mut longest) = (Vec::<Item>::new(), start, 0, 0);
    while items.len() < MOST_INSTRUCTIONS && place.linear() < ADDRESS_MASK - 16 {
        let mut op = decode_at(board, place);
        // `or al,al` only tests.
        if matches!(op.kind, Kind::Or | Kind::And) && op.first == op.second {
            (op.kind, op.second, op.immediate) = (Kind::Test, Operand::IMMEDIATE, u32::MAX);
        }
        let way = Way::of(&op);
        let touches_memory = op.first.in_memory || op.second.in_memory;
        let worst = op.cost
            + op.taken_cost
            + u32::from(touches_memory) * (video.read(op.size) + video.write(op.size));
        let fits = op.kind != Kind::Trap && u64::from(longest + worst) < SLEEP_DELAY.nanos();
        let Some(next_ip) = place.offset.checked_add(op.length.into()).filter(|_| fits) else {
            break;
        };
        let started = elapsed;
        (elapsed, longest) = (elapsed + op.cost, longest + worst);
        let jump =
            matches!(way, Way::Jump | Way::CountDown).then_some((op, elapsed + op.taken_cost));
        items.push(Item {
            op,
            way,
            ip: place.offset,
            next_ip,
            started,
            elapsed,
            is_target: false,
            live: 0,
            read: 0,
            test: None,
            jump,
        });
        place.offset = next_ip;
        let goes_elsewhere =
            matches!(op.kind, Kind::Jump | Kind::Call | Kind::Return | Kind::ReturnFar)
                || matches!(
                    op.detail,
                    Detail::Rare(Mnemonic::Jmp | Mnemonic::Call | Mnemonic::Int | Mnemonic::Iret)
                );
        if goes_elsewhere && !items.iter().any(|item| item.target() == Some(next_ip)) {
            break;
        }
    }
    (items, longest)
}

fn flags(items: &[Item], at: usize) -> u8 {
    let up_to_here = items[0].ip..=items[at].ip;
    let mut targets = items[at..].iter().filter_map(Item::target);
    items[at].flag_handling(targets.any(|ip| up_to_here.contains(&ip)))
}

/// `last_written` is the register whose word the step before hands on.
fn step(items: &[Item], at: usize, last_written: &mut Option<u8>) -> Step {
    let item = &items[at];
    let Item { op, way, .. } = *item;
    let first = op.first.slot.index;
    let handed = last_written.filter(|_| !item.is_target);
    *last_written = match way {
        Way::Compute if op.first.in_memory || matches!(op.kind, Kind::Cmp | Kind::Test) => handed,
        Way::Jump => handed,
        Way::Compute | Way::ComputeFromByte | Way::LoadAddress | Way::Pop | Way::Rotate => {
            Some(first)
        }
        Way::LoadString | Way::Multiply => Some(Reg::Ax as u8),
        _ => None,
    };
    let target = item.target().and_then(|ip| items.iter().position(|item| item.ip == ip));
    let jump = match item.jump.zip(target) {
        Some(((_, arrives), target)) => {
            let backward = items[target].ip < item.next_ip;
            Jump {
                cost: i64::from(arrives) - i64::from(items[target].started),
                step: (if backward { target } else { target - at - 1 }) as u8,
                backward,
                test: item.test.unwrap_or_default(),
            }
        }
        None => Jump { step: at as u8 + 1, ..Jump::default() },
    };
    Step {
        run: handler(way, &op, flags(items, at)),
        immediate: op.immediate & op.size.mask(),
        displacement: op.address.displacement as u16,
        segment: Index::of(op.address.segment),
        base: Index::of(op.address.base),
        index: Index::of(op.address.index),
        first: Index::of(first),
        second: Index::of(op.second.slot.index),
        first_is_upper: op.first.slot.shift != 0,
        second_is_upper: op.second.slot.shift != 0,
        first_is_last: handed == Some(first),
        started: item.started,
        elapsed: item.elapsed,
        ip: item.ip,
        next_ip: item.next_ip,
        near_code: (0, 0),
        longest: 0,
        jump,
        op: Box::new(op),
    }
}
