/* C's side of table.py. */

#include <bincurve.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TURN 0.02
#define BATCH 512

typedef struct {
    uint8_t *data;
    size_t len, size;
} bytes;

static char name[99], option[99];
static bytes file, signature, own, other, result;
static int is_dstu;
static bincurve_secret_key key;
static bincurve_public_key public_key;
static bincurve_gls254_secret_key fast;
static bincurve_gls254_public_key fast_public;
static bincurve_sign_item to_sign[BATCH];
static bincurve_verify_item to_verify[BATCH];
static bincurve_trust *trust;
static bincurve_job *job;
static uint8_t out[256], fast_signature[64];
static size_t len, fast_len;

static void check(bincurve_status status) {
    if (status != BINCURVE_OK) {
        fprintf(stderr, "%s %s\n", bincurve_status_message(status), bincurve_job_report(job));
        exit(1);
    }
}

static int append(void *context, const uint8_t *piece, size_t count) {
    bytes *to = context;
    if (to->len + count > to->size && !(to->data = realloc(to->data, to->size = 2 * (to->len + count))))
        exit(1);
    memcpy(to->data + to->len, piece, count);
    to->len += count;
    return 0;
}

static void load(bytes *to, const char *start, const char *ending) {
    char path[200];
    uint8_t piece[1 << 16];
    snprintf(path, sizeof path, "%s%s", start, ending);
    FILE *from = fopen(path, "rb");
    if (!from)
        exit(1);
    to->len = 0;
    for (size_t count; (count = fread(piece, 1, sizeof piece, from));)
        append(to, piece, count);
    fclose(from);
}

static bincurve_status keygen(void) {
    bincurve_secret_key made;
    return bincurve_secret_key_generate(&made, option, NULL, NULL);
}

static bincurve_status sign(void) {
    if (is_dstu)
        return bincurve_dstu_sign(&key, "gost34311", file.data, file.len, BINCURVE_DER,
                                  BINCURVE_LITTLE_ENDIAN, NULL, NULL, out, sizeof out, &len);
    return bincurve_sign(&key, "sha256", file.data, file.len, BINCURVE_DER, out, sizeof out, &len);
}

static bincurve_status verify(void) {
    if (is_dstu)
        return bincurve_dstu_verify(&public_key, "gost34311", file.data, file.len, BINCURVE_DER,
                                    BINCURVE_LITTLE_ENDIAN, signature.data, signature.len);
    return bincurve_verify(&public_key, "sha256", file.data, file.len, BINCURVE_DER, signature.data,
                           signature.len);
}

static bincurve_status derive(void) {
    return bincurve_derive(&key, &public_key, out, sizeof out, &len);
}

static bincurve_status store(void) {
    bincurve_secret_key found;
    return bincurve_store_key(&found, file.data, file.len, (const uint8_t *)option, strlen(option),
                              NULL, 0, NULL);
}

static bincurve_status sign_batch(void) {
    return bincurve_sign_many(to_sign, BATCH, "sha256", 0, BINCURVE_DER);
}

static bincurve_status verify_batch(void) {
    return bincurve_verify_many(to_verify, BATCH, "sha256", 0, BINCURVE_DER);
}

static bincurve_status gls_sign(void) {
    return bincurve_gls254_sign(&fast, "", NULL, 0, NULL, 0, fast_signature, 64, &fast_len);
}

static bincurve_status gls_verify(void) {
    return bincurve_gls254_verify(&fast_public, "", NULL, 0, fast_signature, fast_len);
}

static void give(int role) {
    result.len = 0;
    check(bincurve_job_add_bytes(job, role, name, file.data, file.len));
}

static bincurve_status sign_file(void) {
    give(BINCURVE_DOCUMENT);
    return bincurve_job_sign(job, NULL, time(NULL), append, &result);
}

static bincurve_status validate(void) {
    give(BINCURVE_MESSAGE);
    return bincurve_job_validate(job, trust, time(NULL));
}

static bincurve_status encrypt_file(void) {
    give(BINCURVE_DOCUMENT);
    return bincurve_job_encrypt(job, time(NULL), append, &result);
}

static bincurve_status decrypt_file(void) {
    give(BINCURVE_MESSAGE);
    return bincurve_job_decrypt(job, append, &result);
}

static const struct {
    const char *name;
    bincurve_status (*call)(void);
} JOBS[] = {
    {"keygen", keygen},         {"sign", sign},
    {"verify", verify},         {"derive", derive},
    {"store", store},           {"sign-batch", sign_batch},
    {"verify-batch", verify_batch}, {"gls-sign", gls_sign},
    {"gls-verify", gls_verify}, {"sign-file", sign_file},
    {"validate", validate},     {"encrypt", encrypt_file},
    {"decrypt", decrypt_file},
};

static void prepare(bincurve_status (*call)(void), const char *party) {
    is_dstu = party[0] == 'm';
    load(&file, name, "");
    load(&signature, party, ".sig");
    load(&own, party, ".pem");
    load(&other, party, ".key");
    check(bincurve_secret_key_load(&key, other.data, other.len, NULL, 0));
    check(bincurve_public_key_from_secret(&public_key, &key));
    check(bincurve_gls254_secret_key_generate(&fast, NULL, NULL));
    check(bincurve_gls254_public_key_from_secret(&fast_public, &fast));
    check(gls_sign());
    for (int i = 0; i < BATCH; i++) {
        to_sign[i] = (bincurve_sign_item){.key = &key, .message = file.data, .message_len = file.len};
        to_verify[i] = (bincurve_verify_item){&public_key, file.data, file.len, signature.data, signature.len, 0};
    }

    bincurve_trust_free(trust);
    check(bincurve_trust_new(&trust, 0));
    load(&other, party, "-ca.pem");
    check(bincurve_trust_add(trust, BINCURVE_ANCHORS, other.data, other.len));
    load(&other, party, "-ca.crl");
    check(bincurve_trust_add(trust, BINCURVE_CRLS, other.data, other.len));

    bincurve_job_free(job);
    check(bincurve_job_new(&job));
    if (call == validate)
        check(bincurve_job_set(job, "extract", "false"));
    if (call == sign_file || call == decrypt_file)
        check(bincurve_job_add_key(job, &key));
    if (call == sign_file || call == encrypt_file) {
        int kind = call == sign_file ? BINCURVE_CERTIFICATES : BINCURVE_RECIPIENT;
        check(bincurve_job_add_certificates(job, kind, own.data, own.len));
        check(bincurve_job_set(job, call == sign_file ? "format" : "cipher", option));
    }
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(void) {
    char wanted[99], party[99];
    while (scanf("%98s %98s %98s %98s", wanted, party, name, option) == 4) {
        size_t i = 0;
        while (strcmp(JOBS[i].name, wanted))
            if (++i == sizeof JOBS / sizeof *JOBS)
                return 1;
        prepare(JOBS[i].call, party);
        double start = seconds(), count = 0;
        do
            check(JOBS[i].call()), count++;
        while (seconds() - start < TURN);
        printf("%f\n", (seconds() - start) / count * 1e6);
        fflush(stdout);
    }
    return 0;
}
