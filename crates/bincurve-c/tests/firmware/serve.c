/* Makes the calls that devices.py asks for, under qemu-arm, with no C library and so no heap. The
 * stack that a call used is found by painting it. */
#include <stddef.h>
#include <stdint.h>

enum { PAINTED = 32 * 1024 / 4, SYS_EXIT = 1, SYS_READ = 3, SYS_WRITE = 4 };
static const uint32_t PAINT = 0xa5c3e1f0;

typedef uint32_t word;
/* A function ignores the arguments beyond its own. */
typedef word (*function)(word, word, word, word, word, word, word, word, word, word, word, word);

static struct {
    char name[64];
    word address, arguments[13], status;
    uint16_t stack, unwiped;
    uint64_t memory[512];
} message;

__attribute__((naked)) static long serve_system_call(long a, void *b, long c, long number) {
    __asm__("push {r7, lr}; mov r7, r3; svc #0; pop {r7, pc}");
}

/* Ends the program when the other side has closed its pipe. */
static void serve_transfer(long number, void *data, long len) {
    for (long done; len > 0; data = (char *)data + done, len -= done) {
        done = serve_system_call(number == SYS_WRITE, data, len, number);
        if (done <= 0) serve_system_call(0, 0, 0, SYS_EXIT);
    }
}

/* A generator that gives the bytes at `context`. */
int serve_random(const volatile uint8_t *context, uint8_t *out, size_t len) {
    while (len--) *out++ = *context++;
    return 0;
}

void serve(void) {
    void *memory = message.memory;
    serve_transfer(SYS_WRITE, &memory, sizeof memory);
    for (;;) {
        serve_transfer(SYS_READ, &message, sizeof message);
        volatile word *top, *p;
        __asm__ volatile("mov %0, sp" : "=r"(top));
        for (p = top - PAINTED; p < top; p++) *p = PAINT;
#define A(i) message.arguments[i], message.arguments[i + 1], message.arguments[i + 2]
        message.status = ((function)message.address)(A(0), A(3), A(6), A(9));
        for (p = top - PAINTED; p < top && *p == PAINT; p++) continue;
        message.stack = (top - p) * sizeof *p;
        /* Below the zeros of a wipe there is only the frame of the function that wrote them. */
        for (p += 16; p < top && *p == 0; p++) continue;
        message.unwiped = p < top ? (top - p) * sizeof *p : 0;
        serve_transfer(SYS_WRITE, &message, sizeof message);
    }
}
