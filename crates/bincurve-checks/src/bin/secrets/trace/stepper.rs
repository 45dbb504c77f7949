//! Steps through this process's own code, and records what it does or holds it to a record.
//!
//! The handler may stop the program inside the allocator, so it allocates nothing.

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::{ptr, slice};

use bincurve_arith::ct::{MAKE_DEFINED, MAKE_UNDEFINED};
use bincurve_testkit::SeededRng;
use iced_x86::{Decoder, InstructionInfoFactory};

use super::context::{Context, Layout};
use super::plan::{Next, Plan};

const INT3: u8 = 0xcc;
const PAGE: u64 = 4096;
const PLANS: usize = 1 << 16;
/// The words of a record. Only those that are used take memory.
const RECORD_WORDS: usize = 1 << 27;

/// What a run does with the secrets that the program marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Secrets {
    /// Leaves them, and writes the record.
    Real,
    /// Replaces them by random bytes.
    Random,
    /// Replaces them by zeros, but for their last two bytes: keys are then tiny.
    Sparse,
}

/// The first difference from the record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leak {
    /// The branch at this address went another way.
    Branch(u64),
    /// An address, a mask or a dividend differs in the run of instructions that starts here.
    Operand(u64),
}

/// What a run tells the process that started it.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub instructions: u64,
    /// The declassified values that differed from the record's, which shows that the secrets did.
    pub replaced: u64,
    pub leak: Option<Leak>,
}

pub struct Stepper {
    secrets: Secrets,
    outcome: &'static mut Outcome,
    record: &'static mut [u64],
    position: usize,
    previous: u64,
    running: bool,
    /// The address of the breakpoint, and the byte that it replaced.
    breakpoint: Option<(*mut u8, u8)>,
    plans: &'static mut [Option<Plan>],
    writable: [u64; 1024],
    factory: InstructionInfoFactory,
    layout: Layout,
    rng: SeededRng,
}

static STEPPER: AtomicPtr<Stepper> = AtomicPtr::new(ptr::null_mut());

/// Zeroed memory that is never freed.
fn map<T>(count: usize, sharing: i32) -> *mut T {
    let flags = sharing | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    let (len, access) = (count * size_of::<T>(), libc::PROT_READ | libc::PROT_WRITE);
    // SAFETY: this asks for new memory.
    let memory = unsafe { libc::mmap(ptr::null_mut(), len, access, flags, -1, 0) };
    assert_ne!(memory, libc::MAP_FAILED, "no memory for the trace");
    memory.cast()
}

/// The code at an address. An instruction may end the last page, so the next is read only if the
/// instruction goes on there.
fn code(address: u64) -> &'static [u8] {
    // SAFETY: the program is about to run this instruction.
    let bytes = |len: u64| unsafe { slice::from_raw_parts(address as *const u8, len as usize) };
    let in_page = bytes((PAGE - address % PAGE).min(16));
    let goes_on = in_page.len() < 16
        && Decoder::new(64, in_page, 0).decode().flow_control() != iced_x86::FlowControl::Return;
    if goes_on { bytes(16) } else { in_page }
}

impl Stepper {
    /// Installs the handler. Children of this process share the record and the outcome.
    pub fn install() {
        let mut factory = InstructionInfoFactory::new();
        // The decoder makes its tables, and the factory room for VZEROALL's sixteen registers.
        _ = factory.info(&Decoder::new(64, b"\xc5\xfc\x77", 0).decode());
        // SAFETY: the mappings are new and as long as stated, and the handler is ready for traps.
        unsafe {
            let outcome = map::<Outcome>(1, libc::MAP_SHARED);
            outcome.write(Outcome::default());
            let stepper = Self {
                secrets: Secrets::Real,
                outcome: &mut *outcome,
                record: slice::from_raw_parts_mut(
                    map(RECORD_WORDS, libc::MAP_SHARED),
                    RECORD_WORDS,
                ),
                position: 0,
                previous: 0,
                running: false,
                breakpoint: None,
                plans: vec![None; PLANS].leak(),
                writable: [0; 1024],
                factory,
                layout: Layout::of_this_cpu(),
                rng: SeededRng::new(25),
            };
            STEPPER.store(Box::into_raw(Box::new(stepper)), Relaxed);
            let (ss_size, ss_flags) = (1 << 18, 0);
            let ss_sp = map::<u8>(ss_size, libc::MAP_PRIVATE).cast();
            let stack = libc::stack_t {
                ss_sp,
                ss_flags,
                ss_size,
            };
            assert_eq!(libc::sigaltstack(&stack, ptr::null_mut()), 0);
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_trap as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
            assert_eq!(libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut()), 0);
        }
    }

    /// Runs `case` in a child, so that every run starts from the same memory. Returns `None` if it
    /// failed before any difference showed.
    pub fn run(secrets: Secrets, case: &dyn Fn() -> bool) -> Option<Outcome> {
        let (stepper, mut status) = (STEPPER.load(Relaxed), 0);
        // SAFETY: `install` made the stepper, this process has one thread, and the parent reads the
        // outcome only after the child has ended.
        unsafe {
            (*stepper).secrets = secrets;
            ptr::write_volatile((*stepper).outcome, Outcome::default());
            let child = libc::fork();
            if child == 0 {
                super::set_tracing();
                super::toggle();
                let passed = case();
                super::toggle();
                libc::_exit(i32::from(!passed));
            }
            assert_eq!(libc::waitpid(child, &mut status, 0), child);
            (status == 0).then(|| ptr::read_volatile((*stepper).outcome))
        }
    }

    /// Writes a word to the record, or returns the one that is there.
    fn recorded(&mut self, word: u64) -> u64 {
        let place = &mut self.record[self.position];
        self.position += 1;
        if self.secrets == Secrets::Real {
            *place = word;
        }
        *place
    }

    fn compare(&mut self, word: u64, leak: Leak) {
        if self.recorded(word) != word {
            self.outcome.leak = Some(leak);
            // SAFETY: this ends the child.
            unsafe { libc::_exit(0) };
        }
    }

    /// Changes each secret when it is marked, and gives each declassified value the record's.
    fn serve(&mut self, context: &Context) {
        // SAFETY: a client request has its arguments at rax. These two name a value of the program's.
        let [request, address, len] = unsafe { (context.general(0) as *const [usize; 3]).read() };
        if ![MAKE_DEFINED, MAKE_UNDEFINED].contains(&request) {
            return;
        }
        self.compare(len as u64, Leak::Operand(context.rip()));
        // SAFETY: as above.
        let bytes = unsafe { slice::from_raw_parts_mut(address as *mut u8, len) };
        if request == MAKE_DEFINED {
            for piece in bytes.chunks_mut(8) {
                let word = piece
                    .iter()
                    .rev()
                    .fold(0, |word, &b| word << 8 | u64::from(b));
                let recorded = self.recorded(word);
                self.outcome.replaced += u64::from(recorded != word);
                piece.copy_from_slice(&recorded.to_le_bytes()[..piece.len()]);
            }
        } else if self.secrets != Secrets::Real {
            self.rng.fill(bytes);
            if self.secrets == Secrets::Sparse {
                bytes[..len.saturating_sub(2)].fill(0);
            }
        }
    }

    fn set_breakpoint(&mut self, address: u64) {
        let page = address / PAGE;
        let known = &mut self.writable[page as usize % 1024];
        let (place, all) = (
            address as *mut u8,
            libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC,
        );
        // SAFETY: an instruction starts there, and its byte is put back at the next trap.
        unsafe {
            if *known != page {
                assert_eq!(
                    libc::mprotect((page * PAGE) as *mut c_void, PAGE as usize, all),
                    0
                );
                *known = page;
            }
            self.breakpoint = Some((place, place.read_volatile()));
            place.write_volatile(INT3);
        }
    }

    /// Looks at the program, and lets it go on to the next stop.
    #[inline(always)]
    fn step(&mut self, context: &mut Context) {
        // The handler may share code with the program, so this comes before any call.
        if let Some((place, byte)) = self.breakpoint.take() {
            // SAFETY: `set_breakpoint` made the page writable.
            unsafe { place.write_volatile(byte) };
            context.jump(place as u64);
        }
        context.set_stepping(false);
        self.running = true;
        while self.running {
            let rip = context.rip();
            self.compare(rip, Leak::Branch(self.previous));
            self.previous = rip;
            let slot = &mut self.plans[rip as usize % PLANS];
            let known = slot.filter(|plan| plan.start == rip);
            let plan =
                *slot.insert(known.unwrap_or_else(|| Plan::new(rip, code, &mut self.factory)));
            if plan.is_request {
                self.serve(context);
            }
            let (mut digest, mut watched) = (0u64, plan.watched);
            while watched != 0 {
                context.read(&self.layout, &plan, watched.trailing_zeros(), &mut |word| {
                    digest = (digest.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                });
                watched &= watched - 1;
            }
            self.compare(digest, Leak::Operand(rip));
            self.outcome.instructions += u64::from(plan.instructions);
            match plan.next {
                Next::RunTo(address) => return self.set_breakpoint(address),
                Next::Branch(instruction) if context.follow(&instruction) => {}
                Next::Branch(_) => return context.set_stepping(true),
                Next::Pause => {
                    context.jump(rip + 1);
                    self.running = false;
                }
            }
        }
    }
}

extern "C" fn on_trap(_: i32, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel gives the context, and only this handler uses the stepper during a run.
    let (stepper, context) = unsafe {
        let context = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext;
        (&mut *STEPPER.load(Relaxed), context)
    };
    stepper.step(&mut Context(context));
}
