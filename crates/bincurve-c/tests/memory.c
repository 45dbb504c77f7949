/* What only C can show: buffers of exact size under Valgrind, copied keys, overlap and threads. */
#include <bincurve.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == BINCURVE_OK)

/* Asks `call` for its size, then runs it with one byte too few and with just enough. */
#define EXACT(buffer, len, call)                                   \
    size_t len;                                                    \
    uint8_t *buffer = NULL;                                        \
    {                                                              \
        size_t size = 0;                                           \
        CHECK((call) == BINCURVE_BUFFER_TOO_SMALL);                \
        buffer = malloc(size = len - 1);                           \
        CHECK((call) == BINCURVE_BUFFER_TOO_SMALL);                \
        buffer = realloc(buffer, size = len);                      \
        OK(call);                                                  \
        CHECK(len == size);                                        \
    }

static const uint8_t message[] = "message";
static bincurve_secret_key shared_key;
static bincurve_public_key shared_public;

static void round_trip(const char *curve) {
    bincurve_secret_key key, loaded;
    bincurve_public_key public_key;
    OK(bincurve_secret_key_generate(&key, curve, NULL, NULL));
    EXACT(pem, pem_len, bincurve_secret_key_save(&key, BINCURVE_PEM, NULL, 0, pem, size, &pem_len));
    OK(bincurve_secret_key_load(&loaded, pem, pem_len, NULL, 0));
    OK(bincurve_public_key_from_secret(&public_key, &loaded));
    for (size_t cut = 0; cut + 2 < pem_len; cut += 23)
        CHECK(bincurve_secret_key_load(&loaded, pem, cut, NULL, 0) > BINCURVE_INVALID_SIGNATURE);

    bincurve_secret_key copy = key;
    bincurve_secret_key_clear(&key);
    for (size_t i = 0; i < sizeof key; i++) CHECK(((uint8_t *)&key)[i] == 0);
    EXACT(sig, sig_len, bincurve_sign(&copy, "sha256", message, 7, BINCURVE_DER, sig, size, &sig_len));
    OK(bincurve_verify(&public_key, "sha256", message, 7, BINCURVE_DER, sig, sig_len));
    CHECK(bincurve_verify(&public_key, "sha256", message, 7, BINCURVE_DER, sig, sig_len - 1) ==
          BINCURVE_INVALID_SIGNATURE);
    CHECK(bincurve_verify(NULL, "sha256", message, 7, BINCURVE_DER, sig, sig_len) ==
          BINCURVE_NULL_POINTER);
    CHECK(bincurve_verify(&public_key, "sha256", message, (size_t)-1, BINCURVE_DER, sig, sig_len) ==
          BINCURVE_BAD_ARGUMENT);
    EXACT(z, z_len, bincurve_derive(&copy, &public_key, z, size, &z_len));
    CHECK(bincurve_derive(&key, &public_key, z, z_len, &z_len) == BINCURVE_NOT_INITIALISED);

    /* Each prepared key has its own share of the table, even one that is prepared in place. */
    bincurve_public_key first, second;
    OK(bincurve_public_key_prepare(&first, &public_key));
    OK(bincurve_public_key_prepare(&first, &first));
    OK(bincurve_public_key_prepare(&second, &first));
    bincurve_public_key_release(&first);
    bincurve_public_key_release(&first);
    OK(bincurve_verify(&second, "sha256", message, 7, BINCURVE_DER, sig, sig_len));
    bincurve_public_key_release(&second);
    bincurve_public_key_release(&public_key);
    bincurve_public_key_release(NULL);

    /* The signature may replace its own message. */
    uint8_t both[BINCURVE_MAX_SIGNATURE_LEN] = "message";
    size_t both_len;
    OK(bincurve_sign(&copy, "sha256", both, 7, BINCURVE_DER, both, sizeof both, &both_len));
    CHECK(both_len == sig_len && memcmp(both, sig, sig_len) == 0);
    free(pem);
    free(sig);
    free(z);
}

static void *sign_and_verify(void *unused) {
    for (uint8_t i = 0; i < 20; i++) {
        uint8_t sig[BINCURVE_MAX_SIGNATURE_LEN];
        size_t len;
        OK(bincurve_sign(&shared_key, "sha256", &i, 1, BINCURVE_RAW, sig, sizeof sig, &len));
        OK(bincurve_verify(&shared_public, "sha256", &i, 1, BINCURVE_RAW, sig, len));
    }
    return unused;
}

int main(void) {
    round_trip("K-163");
    round_trip("sect239k1");
    round_trip("B-571");

    pthread_t threads[4];
    OK(bincurve_secret_key_generate(&shared_key, "K-283", NULL, NULL));
    OK(bincurve_public_key_from_secret(&shared_public, &shared_key));
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, sign_and_verify, NULL) == 0);
    for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    return 0;
}
