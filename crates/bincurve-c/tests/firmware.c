/* Runs the firmware library for K-283 and SHA-256 under qemu-arm, with no C library and so no
 * heap. It checks known answers, and prints the stack that each call used. */
#include <bincurve.h>

enum { PAINTED = 64 * 1024, PAINT = 0xa5, SYS_EXIT = 1, SYS_WRITE = 4 };

__attribute__((naked)) static void system_call(long a, const void *b, long c, long number) {
    __asm__("push {r7, lr}; mov r7, r3; svc #0; pop {r7, pc}");
}

static void print(const char *text) {
    for (; *text; text++) system_call(1, text, 1, SYS_WRITE);
}

static void print_number(unsigned n) {
    if (n > 9) print_number(n / 10);
    print((char[]){'0' + n % 10, 0});
}

static void check(int condition, const char *what) {
    if (condition) return;
    print(what);
    print(" failed\n");
    system_call(1, 0, 0, SYS_EXIT);
}

/* Paints the free stack, makes the call, and finds the deepest byte that changed. */
#define MEASURE(name, call)                                       \
    do {                                                          \
        volatile uint8_t *top, *p;                                \
        __asm__ volatile("mov %0, sp" : "=r"(top));               \
        for (p = top - PAINTED; p < top; p++) *p = PAINT;         \
        bincurve_status status = (call);                          \
        for (p = top - PAINTED; *p == PAINT; p++) continue;       \
        check(status == BINCURVE_OK && p > top - PAINTED, name);  \
        print("stack for " name ": ");                            \
        print_number(top - p);                                    \
        print("\n");                                              \
    } while (0)

static int is_hex_of(const char *hex, const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < 2 * len; i++)
        if (hex[i] != "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15]) return 0;
    return hex[2 * len] == 0;
}

static int counter(void *context, uint8_t *out, size_t len) {
    while (len--) *out++ = ++*(uint8_t *)context;
    return 0;
}

/* The build defines SCALAR, SIGNATURE (of "sample"), PEER and SHARED from outside references. */
void _start(void) {
    static const uint8_t scalar[] = {SCALAR}, point[] = {PEER}, message[] = "sample";
    static bincurve_secret_key key;
    static bincurve_public_key own, peer;
    static uint8_t out[BINCURVE_MAX_SIGNATURE_LEN], state;
    static size_t len;

    check(bincurve_secret_key_generate(&key, "K-283", 0, 0) == BINCURVE_NULL_POINTER, "no generator");
    check(bincurve_secret_key_from_bytes(&key, "K-233", scalar, 1) == BINCURVE_UNKNOWN_CURVE, "one curve");
    MEASURE("generate", bincurve_secret_key_generate(&key, "K-283", counter, &state));
    MEASURE("reading a private key", bincurve_secret_key_from_bytes(&key, "K-283", scalar, sizeof scalar));
    MEASURE("reading a public key", bincurve_public_key_from_bytes(&peer, "K-283", point, sizeof point));
    check(bincurve_public_key_from_secret(&own, &key) == BINCURVE_OK, "the public key");
    MEASURE("sign", bincurve_sign(&key, "sha256", message, 6, BINCURVE_RAW, out, sizeof out, &len));
    check(is_hex_of(SIGNATURE, out, len), "the known signature");
    MEASURE("verify", bincurve_verify(&own, "sha256", message, 6, BINCURVE_RAW, out, len));
    check(bincurve_verify(&own, "sha256", message, 5, BINCURVE_RAW, out, len) == BINCURVE_INVALID_SIGNATURE, "refusal");
    MEASURE("derive", bincurve_derive(&key, &peer, out, sizeof out, &len));
    check(is_hex_of(SHARED, out, len), "the known secret");
    system_call(0, 0, 0, SYS_EXIT);
}
