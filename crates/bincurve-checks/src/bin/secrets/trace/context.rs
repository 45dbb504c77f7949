//! The registers of the stopped program, as Linux hands them to a signal handler.

use std::arch::x86_64::__cpuid_count;

use iced_x86::{Code, ConditionCode, Instruction, OpKind};
use libc::{REG_EFL, REG_RIP, REG_RSP, mcontext_t};

use super::plan::{FIRST_MASK, FIRST_VECTOR, Plan};

const TRAP_FLAG: i64 = 1 << 8;

/// The general registers, in the order of their numbers.
const GENERAL: [i32; 16] = {
    use libc::*;
    [
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
        REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    ]
};

/// Where each component of the saved vector state starts.
pub struct Layout([usize; 8]);

impl Layout {
    pub fn of_this_cpu() -> Self {
        #[allow(unused_unsafe, reason = "older compilers ask for it")]
        // SAFETY: every x86-64 CPU has this instruction.
        let offset = |component| unsafe { __cpuid_count(0xd, component as u32) }.ebx as usize;
        Self(std::array::from_fn(
            |i| if i == 1 { 160 } else { offset(i) },
        ))
    }
}

pub struct Context<'a>(pub &'a mut mcontext_t);

impl Context<'_> {
    pub fn rip(&self) -> u64 {
        self.0.gregs[REG_RIP as usize] as u64
    }

    pub fn jump(&mut self, address: u64) {
        self.0.gregs[REG_RIP as usize] = address as i64;
    }

    pub fn general(&self, number: usize) -> u64 {
        self.0.gregs[GENERAL[number] as usize] as u64
    }

    /// Whether to trap after the next instruction.
    pub fn set_stepping(&mut self, stepping: bool) {
        let flags = &mut self.0.gregs[REG_EFL as usize];
        *flags = *flags & !TRAP_FLAG | if stepping { TRAP_FLAG } else { 0 };
    }

    /// Gives `out` the words of the register that has this bit in a set.
    pub fn read(&self, layout: &Layout, plan: &Plan, bit: u32, out: &mut impl FnMut(u64)) {
        let area = self.0.fpregs.cast::<u8>();
        // SAFETY: the kernel saved the state there, and a component whose bit is set is present.
        let word = |offset: usize| unsafe { area.add(offset).cast::<u64>().read_unaligned() };
        let mut part = |component: usize, index: u32, words: usize, kept: u64| {
            // A component that is all zeros need not have been saved.
            let is_saved = word(512) >> component & 1 == 1;
            let start = layout.0[component] + 8 * words * index as usize;
            (0..words).for_each(|i| {
                out(if is_saved {
                    word(start + 8 * i) & kept
                } else {
                    0
                })
            });
        };
        match bit {
            ..FIRST_MASK => out(self.general(bit as usize)),
            FIRST_MASK..FIRST_VECTOR => {
                let bits = plan.mask_bits[(bit - FIRST_MASK) as usize];
                part(5, bit - FIRST_MASK, 1, u64::MAX >> (64 - bits));
            }
            _ => match bit - FIRST_VECTOR {
                number @ ..16 => [(1, 2), (2, 2), (6, 4)]
                    .into_iter()
                    .for_each(|(component, words)| part(component, number, words, !0)),
                number => part(7, number - 16, 8, !0),
            },
        }
    }

    fn holds(&self, condition: ConditionCode) -> bool {
        let flag = |bit: u32| self.0.gregs[REG_EFL as usize] >> bit & 1 == 1;
        let (carry, zero, less) = (flag(0), flag(6), flag(7) != flag(11));
        let pairs = [
            (ConditionCode::o, ConditionCode::no, flag(11)),
            (ConditionCode::b, ConditionCode::ae, carry),
            (ConditionCode::e, ConditionCode::ne, zero),
            (ConditionCode::be, ConditionCode::a, carry || zero),
            (ConditionCode::s, ConditionCode::ns, flag(7)),
            (ConditionCode::p, ConditionCode::np, flag(2)),
            (ConditionCode::l, ConditionCode::ge, less),
            (ConditionCode::le, ConditionCode::g, less || zero),
        ];
        (pairs.iter())
            .any(|&(if_set, if_clear, value)| condition == if value { if_set } else { if_clear })
    }

    /// Takes a plain branch, call or return in the CPU's place, which saves a trap. Returns whether
    /// the instruction is one.
    pub fn follow(&mut self, instruction: &Instruction) -> bool {
        let (stack, next) = (self.general(4) as *mut u64, instruction.next_ip());
        let is_call = instruction.is_call_near() || instruction.is_call_near_indirect();
        let target = match instruction.code() {
            Code::Retnq => {
                self.0.gregs[REG_RSP as usize] += 8;
                // SAFETY: the program would read its stack here too.
                unsafe { stack.read() }
            }
            Code::Call_rm64 | Code::Jmp_rm64 => match instruction.op0_kind() {
                OpKind::Register => self.general(instruction.op0_register().number()),
                // SAFETY: the program would read its table of addresses here too.
                _ if instruction.is_ip_rel_memory_operand() => unsafe {
                    (instruction.ip_rel_memory_address() as *const u64).read()
                },
                _ => return false,
            },
            _ if instruction.is_jmp_short_or_near() || is_call => instruction.near_branch64(),
            _ if !instruction.is_jcc_short_or_near() => return false,
            _ if self.holds(instruction.condition_code()) => instruction.near_branch64(),
            _ => next,
        };
        if is_call {
            self.0.gregs[REG_RSP as usize] -= 8;
            // SAFETY: the program would write its stack here too.
            unsafe { stack.sub(1).write(next) };
        }
        self.jump(target);
        true
    }
}
