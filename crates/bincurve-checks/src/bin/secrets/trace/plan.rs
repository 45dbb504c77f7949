//! What to look at in a run of instructions, and where to stop next.
//!
//! A trap costs thousands of instructions. So the program runs on until it branches, or uses an
//! address or a mask that the registers at the last stop do not settle.

use iced_x86::{
    Code, Decoder, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess, OpKind,
    Register,
};

/// The start of a client request: four rotations of rdi.
const REQUEST: [u8; 16] = *b"\x48\xc1\xc7\x03\x48\xc1\xc7\x0d\x48\xc1\xc7\x3d\x48\xc1\xc7\x33";

/// A set of registers: 16 general ones, 8 masks and 32 vectors, from the lowest bit up.
pub type Registers = u64;
pub const FIRST_MASK: u32 = 16;
pub const FIRST_VECTOR: u32 = 24;

#[derive(Clone, Copy)]
pub enum Next {
    /// Run up to this address.
    RunTo(u64),
    /// The instruction may branch.
    Branch(Instruction),
    /// The program's own trap, which pauses the trace.
    Pause,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub start: u64,
    /// Whether the run starts with a client request.
    pub is_request: bool,
    /// The registers whose values now settle every address and mask of the run.
    pub watched: Registers,
    /// How many bits of each mask register count. The compiler leaves anything in the others.
    pub mask_bits: [u8; 8],
    pub instructions: u32,
    pub next: Next,
}

fn set_of(register: Register) -> Registers {
    let full = register.full_register();
    match () {
        () if full.is_gpr64() => 1 << full.number(),
        () if full.is_k() => 1 << FIRST_MASK << full.number(),
        () if full.is_zmm() => 1 << FIRST_VECTOR << full.number(),
        () => 0,
    }
}

/// The registers that must not hold a secret, and those that the instruction changes.
fn effects(instruction: &Instruction, factory: &mut InstructionInfoFactory) -> [Registers; 2] {
    use Mnemonic::*;

    let (info, mnemonic) = (factory.info(instruction), instruction.mnemonic());
    let address = |base, index| set_of(base) | set_of(index);
    let mut watched =
        (info.used_memory().iter()).fold(0, |all, m| all | address(m.base(), m.index()));
    let has_operand = instruction.op_kinds().any(|kind| kind == OpKind::Memory);
    if has_operand && !matches!(mnemonic, Lea | Nop) {
        // This takes in prefetches, which use no memory.
        watched |= address(instruction.memory_base(), instruction.memory_index());
        watched |= set_of(instruction.op_mask());
    }
    watched |= match mnemonic {
        Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => set_of(instruction.op1_register()),
        Maskmovdqu | Vmaskmovdqu => set_of(instruction.op2_register()),
        _ if instruction.is_vsib() => set_of(instruction.op2_register()),
        // The time of a division follows its operands.
        Div | Idiv => set_of(Register::RAX) | set_of(instruction.op0_register()),
        // A bit's number is an offset into memory.
        Bt | Btc | Btr | Bts if has_operand => set_of(instruction.op1_register()),
        _ if instruction.is_string_instruction() && instruction.has_rep_prefix() => {
            set_of(Register::RCX)
        }
        _ => 0,
    };
    let is_written = |access| !matches!(access, OpAccess::Read | OpAccess::CondRead);
    let written = (info.used_registers().iter()).filter(|used| is_written(used.access()));
    let mut changed = written.fold(0, |all, used| all | set_of(used.register()));
    // A register that only moves by a constant is as well known as before.
    let is_constant = matches!(
        instruction.op1_kind(),
        OpKind::Immediate8to64 | OpKind::Immediate32to64
    );
    match mnemonic {
        Add | Sub if is_constant => changed = 0,
        Inc | Dec if instruction.op0_register().is_gpr64() => changed = 0,
        Push | Pop if instruction.op0_register() != Register::RSP => {
            changed &= !set_of(Register::RSP);
        }
        _ => {}
    }
    [watched, changed]
}

/// At least as many as the lanes that an instruction's mask governs.
fn masked_lanes(instruction: &Instruction) -> u8 {
    use Mnemonic::*;

    match instruction.mnemonic() {
        // The lanes of these are narrower than those of their operand in memory.
        Vgf2p8affineqb | Vgf2p8affineinvqb | Vpmultishiftqb | Vpackssdw | Vpackusdw | Vpacksswb
        | Vpackuswb | Vpsllw | Vpsrlw | Vpsraw | Vpslld | Vpsrld | Vpsrad => 64,
        _ => match instruction.memory_size().element_size() {
            size @ (1 | 2 | 4 | 8) if !instruction.is_vsib() => (64 / size) as u8,
            _ => 16,
        },
    }
}

impl Plan {
    /// The plan for the code at `start`. `read` gives the bytes from an address on, as many as are
    /// surely mapped or as the instruction there has.
    pub fn new(
        start: u64,
        read: impl Fn(u64) -> &'static [u8],
        factory: &mut InstructionInfoFactory,
    ) -> Self {
        let (mut at, mut changed) = (start, 0);
        let mut plan = Self {
            start,
            is_request: read(start).starts_with(&REQUEST),
            watched: 0,
            mask_bits: [0; 8],
            instructions: 0,
            next: Next::Pause,
        };
        loop {
            let instruction = Decoder::with_ip(64, read(at), at, 0).decode();
            assert!(!instruction.is_invalid(), "no instruction at {at:#x}");
            let [watched, changes] = effects(&instruction, factory);
            let branches = instruction.flow_control() != FlowControl::Next;
            let is_unsettled = watched & changed != 0 || read(at).starts_with(&REQUEST);
            if at != start && (branches || is_unsettled) {
                plan.next = Next::RunTo(at);
                return plan;
            }
            plan.watched |= watched;
            if watched & set_of(instruction.op_mask()) != 0 {
                let bits = &mut plan.mask_bits[instruction.op_mask().number()];
                *bits = masked_lanes(&instruction).max(*bits);
            }
            plan.instructions += 1;
            if branches {
                if instruction.code() != Code::Int3 {
                    plan.next = Next::Branch(instruction);
                }
                return plan;
            }
            (at, changed) = (instruction.next_ip(), changed | changes);
        }
    }
}
