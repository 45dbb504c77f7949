/* bincurve: elliptic-curve cryptography over binary fields.
 *
 * - A function returns BINCURVE_OK, which is 0, or a status that bincurve_status_message explains.
 * - The caller owns all memory. Keys are plain structs: copy them freely, and free nothing.
 *   Free only a trust and a job, and release a key from bincurve_public_key_prepare.
 * - A struct that a function reads must have been filled by this library in this run of the program,
 *   or be all zeros. It points into the library: store or send a key by to_bytes or save.
 * - A pointer is null, or else valid for its type and stated length. Null is an error unless the
 *   length is 0 or the function gives it a meaning. A string ends with a zero byte.
 * - An output is (buffer, size, &len). If size is too small, nothing is written, len is set to the
 *   size needed and the status is BINCURVE_BUFFER_TOO_SMALL. After any other failure len is 0.
 * - A function that fails to make a key leaves it cleared, and a cleared key is refused.
 * - Curves and hashes go by name, such as "K-283" and "sha256".
 * - A function that you give to a job must return, and must not use that job.
 * - Threads may call any function at once, and may share a key that none of them writes.
 */

#ifndef BINCURVE_H
#define BINCURVE_H

/* Generated from the Rust source by `make header`. Do not edit. */

#include <stddef.h>
#include <stdint.h>

/**
 * A signed message that holds its document.
 */
#define BINCURVE_ATTACHED 50

/**
 * A signed message that leaves its document out.
 */
#define BINCURVE_DETACHED 51

/**
 * A byte order of DSTU 4145: that of Ukraine's certificates.
 */
#define BINCURVE_LITTLE_ENDIAN 20

/**
 * A byte order of DSTU 4145.
 */
#define BINCURVE_BIG_ENDIAN 21

/**
 * Enough for any signature, in any format.
 */
#define BINCURVE_MAX_SIGNATURE_LEN 160

/**
 * A signature format or a file encoding: strict DER.
 */
#define BINCURVE_DER 10

/**
 * A signature format: r and s side by side, each as wide as n.
 */
#define BINCURVE_RAW 11

/**
 * A file encoding: PEM, with no zero byte after it.
 */
#define BINCURVE_PEM 12

/**
 * The bytes of an element, a public key, a scalar, a secret key or a shared key of GLS254. Its
 * formats are those of the Rust crate crrl, and its scalars are little-endian.
 */
#define BINCURVE_GLS254_LEN 32

/**
 * The bytes of a GLS254 signature.
 */
#define BINCURVE_GLS254_SIGNATURE_LEN 48

/**
 * A file for a job: the certificate of one who must have signed.
 */
#define BINCURVE_SIGNER 44

/**
 * A file for a job: the certificate of a recipient.
 */
#define BINCURVE_RECIPIENT 45

/**
 * An input of a job: a document to sign or encrypt, or that of a detached signature.
 */
#define BINCURVE_DOCUMENT 60

/**
 * An input of a job: the file to validate, extend, decrypt, or add a signer to.
 */
#define BINCURVE_MESSAGE 61

/**
 * Enough for any private scalar, shared secret, digest or ECQV contribution.
 */
#define BINCURVE_MAX_SECRET_LEN 72

/**
 * Enough for any encoded point.
 */
#define BINCURVE_MAX_POINT_LEN 145

/**
 * A point form: 04, x and y.
 */
#define BINCURVE_UNCOMPRESSED 4

/**
 * A point form: 02 or 03, and x.
 */
#define BINCURVE_COMPRESSED 2

/**
 * A point form: 06 or 07, x and y.
 */
#define BINCURVE_HYBRID 6

/**
 * A flag of a trust: revocation data is not required.
 */
#define BINCURVE_NO_REVOCATION 256

/**
 * A flag of a trust: SHA-1, and curves of under 112 bits of strength, are accepted.
 */
#define BINCURVE_ALLOW_WEAK 512

/**
 * A file for a trust: certificates that are trusted.
 */
#define BINCURVE_ANCHORS 40

/**
 * A file for a trust: certificates for paths, which are not trusted for themselves.
 */
#define BINCURVE_CERTIFICATES 41

/**
 * A file for a trust: CRLs.
 */
#define BINCURVE_CRLS 42

/**
 * A file for a trust: OCSP responses.
 */
#define BINCURVE_OCSP 43

/**
 * A role in Zigbee's key establishment: the side that sends MACU.
 */
#define BINCURVE_INITIATOR 30

/**
 * A role in Zigbee's key establishment: the side that sends MACV.
 */
#define BINCURVE_RESPONDER 31

/**
 * The options, keys and inputs for signing, extending, validating, encrypting or decrypting, and
 * the report of the last run. It must be freed, and one thread uses it at a time.
 */
typedef struct bincurve_job bincurve_job;

/**
 * Anchors, other certificates and revocation data. Unlike a key, it must be freed.
 */
typedef struct bincurve_trust bincurve_trust;

/**
 * BINCURVE_OK or a failure. Later versions may add failures.
 */
typedef int bincurve_status;

/**
 * A private key. Clear it, and each copy of it, after use.
 */
typedef struct {
  uint64_t opaque[48];
} bincurve_secret_key;

/**
 * A public key, which has passed every check. Its bytes are no file format.
 */
typedef struct {
  uint64_t opaque[32];
} bincurve_public_key;

/**
 * Fills `out` with `len` secret random bytes and returns 0, or returns another value on failure.
 * Where a function takes one, null means the operating system's; firmware has none.
 */
typedef int (*bincurve_random)(void *context, uint8_t *out, size_t len);

/**
 * An item of bincurve_sign_many. The caller sets the first three fields, and the call the rest.
 */
typedef struct {
  const bincurve_secret_key *key;
  const uint8_t *message;
  size_t message_len;
  uint8_t signature[BINCURVE_MAX_SIGNATURE_LEN];
  size_t signature_len;
  bincurve_status status;
} bincurve_sign_item;

/**
 * An item of bincurve_verify_many. The call sets the status, and the caller the rest.
 */
typedef struct {
  const bincurve_public_key *key;
  const uint8_t *message;
  size_t message_len;
  const uint8_t *signature;
  size_t signature_len;
  bincurve_status status;
} bincurve_verify_item;

/**
 * An item of bincurve_derive_many. The caller sets the keys, and wipes the secret after use.
 */
typedef struct {
  const bincurve_secret_key *key;
  const bincurve_public_key *peer;
  uint8_t secret[BINCURVE_MAX_SECRET_LEN];
  size_t secret_len;
  bincurve_status status;
} bincurve_derive_item;

/**
 * A private key on GLS254. Clear it, and each copy of it, after use.
 */
typedef struct {
  uint64_t opaque[48];
} bincurve_gls254_secret_key;

/**
 * An item of bincurve_gls254_sign_many. The caller sets the first three fields.
 */
typedef struct {
  const bincurve_gls254_secret_key *key;
  const uint8_t *data;
  size_t data_len;
  uint8_t signature[BINCURVE_GLS254_SIGNATURE_LEN];
  bincurve_status status;
} bincurve_gls254_sign_item;

/**
 * A public key on GLS254, which has passed every check. Its bytes are no file format.
 */
typedef struct {
  uint64_t opaque[32];
} bincurve_gls254_public_key;

/**
 * An item of bincurve_gls254_verify_many. The call sets the status, and the caller the rest.
 */
typedef struct {
  const bincurve_gls254_public_key *key;
  const uint8_t *data;
  size_t data_len;
  const uint8_t *signature;
  size_t signature_len;
  bincurve_status status;
} bincurve_gls254_verify_item;

/**
 * An item of bincurve_gls254_derive_many. The caller sets the keys, and wipes the secret after use.
 */
typedef struct {
  const bincurve_gls254_secret_key *key;
  const bincurve_gls254_public_key *peer;
  uint8_t secret[BINCURVE_GLS254_LEN];
  bincurve_status status;
} bincurve_gls254_derive_item;

/**
 * Signs a digest that was made with the hash of this name. Puts r and s in `out`, raw or in DER,
 * sets `*len` and returns 0, or returns another value on failure.
 */
typedef int (*bincurve_sign_digest)(void *context,
                                    const uint8_t *digest,
                                    size_t digest_len,
                                    const char *hash,
                                    uint8_t *out,
                                    size_t size,
                                    size_t *len);

/**
 * Takes all `len` bytes and returns 0, or returns another value on failure.
 */
typedef int (*bincurve_write)(void *context, const uint8_t *data, size_t len);

/**
 * Makes one HTTP request: a GET if `content_type` is null, and otherwise a POST of `body`. Gives
 * the body of the response to `write` and returns 0, or returns another value on failure.
 *
 * It must limit time and redirects. With `from_certificate` the address is a stranger's text, and
 * it should refuse a private one.
 */
typedef int (*bincurve_fetch)(void *context,
                              const char *url,
                              int from_certificate,
                              const char *content_type,
                              const uint8_t *body,
                              size_t body_len,
                              bincurve_write write,
                              void *write_context);

/**
 * Puts up to `size` bytes in `out` and returns their number: 0 at the end, and -1 on failure.
 */
typedef int64_t (*bincurve_read)(void *context, uint8_t *out, size_t size);

/**
 * As `lseek`: moves by `offset` from the start, the present place or the end, for a `whence` of 0,
 * 1 or 2. Returns the new place, or -1 on failure.
 */
typedef int64_t (*bincurve_seek)(void *context, int64_t offset, int whence);

/**
 * A link key that waits for the peer's confirmation. Clear it after use.
 */
typedef struct {
  uint64_t opaque[32];
} bincurve_zigbee_agreement;

/**
 * Done. From a verification: the signature is right.
 */
#define BINCURVE_OK 0

/**
 * A signature or a confirmation tag is wrong. Every later code means that an input cannot be used.
 */
#define BINCURVE_INVALID_SIGNATURE 1

/**
 * A pointer that is needed is null.
 */
#define BINCURVE_NULL_POINTER 2

/**
 * An output buffer is too small.
 */
#define BINCURVE_BUFFER_TOO_SMALL 3

/**
 * A constant is not one that the function takes, or a pointer or a length is impossible.
 */
#define BINCURVE_BAD_ARGUMENT 4

/**
 * A key or an agreement is cleared, or was never made.
 */
#define BINCURVE_NOT_INITIALISED 5

/**
 * No curve in this build has this name.
 */
#define BINCURVE_UNKNOWN_CURVE 6

/**
 * No hash in this build has this name.
 */
#define BINCURVE_UNKNOWN_HASH 7

/**
 * Two keys are on different curves.
 */
#define BINCURVE_CURVE_MISMATCH 8

/**
 * An input has the wrong length.
 */
#define BINCURVE_BAD_LENGTH 9

/**
 * A scalar is not below the curve's order, or a private key is 0.
 */
#define BINCURVE_BAD_SCALAR 10

/**
 * A point is not a finite point of the curve's prime-order subgroup.
 */
#define BINCURVE_BAD_POINT 11

/**
 * An input does not follow its format.
 */
#define BINCURVE_MALFORMED 12

/**
 * An input uses a curve, a cipher or a kind of key that this library does not handle.
 */
#define BINCURVE_UNSUPPORTED 13

/**
 * A key is of the wrong kind: public for private, or of the other signature scheme.
 */
#define BINCURVE_WRONG_KIND 14

/**
 * A private key does not match its stored public key or its certificate.
 */
#define BINCURVE_KEY_MISMATCH 15

/**
 * A file holds several different keys.
 */
#define BINCURVE_SEVERAL_KEYS 16

/**
 * A key is encrypted, and no password was given.
 */
#define BINCURVE_PASSWORD_REQUIRED 17

/**
 * The password does not decrypt the key.
 */
#define BINCURVE_WRONG_PASSWORD 18

/**
 * A file, a message or the cost of a password hash is over its limit.
 */
#define BINCURVE_LIMIT_EXCEEDED 19

/**
 * The random generator failed.
 */
#define BINCURVE_RANDOM_FAILED 20

/**
 * The variable BINCURVE_BACKEND names no back end that this CPU can run.
 */
#define BINCURVE_BAD_BACKEND 21

/**
 * A fault in the library.
 */
#define BINCURVE_INTERNAL_ERROR 22

/**
 * No key of the file has this number, name or identifier.
 */
#define BINCURVE_UNKNOWN_ENTRY 23

/**
 * A store's password is right, but that of a key in it is missing or wrong.
 */
#define BINCURVE_WRONG_KEY_PASSWORD 24

/**
 * A certificate is not the key's, or its key usage does not allow this.
 */
#define BINCURVE_UNFIT_CERTIFICATE 25

/**
 * Nothing in a document is wrong, but something could not be checked. It must not be trusted.
 */
#define BINCURVE_INDETERMINATE 26

/**
 * The inputs are sound, and a job was not done with them. The findings of its report say why.
 */
#define BINCURVE_REFUSED 27

/**
 * A function that the caller gave failed, or a temporary file could not be written.
 */
#define BINCURVE_IO_FAILED 28

/**
 * None of the keys opens an envelope.
 */
#define BINCURVE_NOT_A_RECIPIENT 29

/**
 * An envelope was made with the sender's key, whose certificate was not given.
 */
#define BINCURVE_SENDER_REQUIRED 30

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.2.0".
 */
const char *bincurve_version(void);

/**
 * ECDH as OpenSSL does it by default: writes x of the shared point, as wide as the field. Pass it
 * through a key-derivation function.
 */
bincurve_status bincurve_derive(const bincurve_secret_key *key,
                                const bincurve_public_key *peer,
                                uint8_t *out,
                                size_t out_size,
                                size_t *out_len);

/**
 * As bincurve_derive, with the cofactor, as in NIST SP 800-56A.
 */
bincurve_status bincurve_derive_cofactor(const bincurve_secret_key *key,
                                         const bincurve_public_key *peer,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * ECMQV (NIST SP 800-56A): writes Z. In the one-pass scheme, both sides give the responder's
 * static key as its ephemeral one.
 */
bincurve_status bincurve_derive_mqv(const bincurve_secret_key *key,
                                    const bincurve_secret_key *ephemeral,
                                    const bincurve_public_key *peer,
                                    const bincurve_public_key *peer_ephemeral,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * As bincurve_secret_key_generate, for an array of `count` keys. Not in firmware builds.
 */
bincurve_status bincurve_secret_key_generate_many(bincurve_secret_key *keys,
                                                  size_t count,
                                                  const char *curve,
                                                  bincurve_random random,
                                                  void *random_context);

/**
 * As bincurve_sign for each of `count` items, and faster. The keys may differ, and be on different
 * curves. If `prehashed` is not 0, the messages are digests.
 *
 * Like every batch of items, it sets the status of each, and returns the first that is not
 * BINCURVE_OK. A bad item spoils no other. Not in firmware builds.
 */
bincurve_status bincurve_sign_many(bincurve_sign_item *items,
                                   size_t count,
                                   const char *hash,
                                   int prehashed,
                                   int format);

/**
 * As bincurve_verify for each item. See bincurve_sign_many. Only BINCURVE_OK means that all are right.
 */
bincurve_status bincurve_verify_many(bincurve_verify_item *items,
                                     size_t count,
                                     const char *hash,
                                     int prehashed,
                                     int format);

/**
 * As bincurve_dstu_sign for each item. See bincurve_sign_many.
 */
bincurve_status bincurve_dstu_sign_many(bincurve_sign_item *items,
                                        size_t count,
                                        const char *hash,
                                        int prehashed,
                                        int format,
                                        int byte_order,
                                        bincurve_random random,
                                        void *random_context);

/**
 * As bincurve_dstu_verify for each item. See bincurve_sign_many.
 */
bincurve_status bincurve_dstu_verify_many(bincurve_verify_item *items,
                                          size_t count,
                                          const char *hash,
                                          int prehashed,
                                          int format,
                                          int byte_order);

/**
 * As bincurve_derive for each item or, if `cofactor` is not 0, as bincurve_derive_cofactor. See
 * bincurve_sign_many.
 */
bincurve_status bincurve_derive_many(bincurve_derive_item *items, size_t count, int cofactor);

/**
 * Signs a document as CAdES-BES, in DER. A job has more choices, and streams. Not in firmware.
 *
 * `certificates` is a file in PEM or DER with the key's certificate and any issuers. Out of its dates
 * it is BINCURVE_UNFIT_CERTIFICATE. `hash` may be null, for the usual one. `now` is the signing time,
 * in seconds since 1970. `form` is BINCURVE_ATTACHED or BINCURVE_DETACHED. The same arguments give
 * the same message, so a first call can ask for its size.
 */
bincurve_status bincurve_cms_sign(const bincurve_secret_key *key,
                                  const uint8_t *certificates,
                                  size_t certificates_len,
                                  const char *hash,
                                  const uint8_t *document,
                                  size_t document_len,
                                  int64_t now,
                                  int form,
                                  uint8_t *out,
                                  size_t out_size,
                                  size_t *out_len);

/**
 * Reads a DSTU 4145 key in that standard's compressed form. `byte_order` is
 * BINCURVE_LITTLE_ENDIAN or BINCURVE_BIG_ENDIAN.
 */
bincurve_status bincurve_dstu_public_key_from_bytes(bincurve_public_key *key,
                                                    const char *curve,
                                                    int byte_order,
                                                    const uint8_t *point,
                                                    size_t point_len);

/**
 * Writes a DSTU 4145 key in that standard's compressed form.
 */
bincurve_status bincurve_dstu_public_key_to_bytes(const bincurve_public_key *key,
                                                  int byte_order,
                                                  uint8_t *out,
                                                  size_t out_size,
                                                  size_t *out_len);

/**
 * Signs a message with DSTU 4145. The usual hash is "gost34311". `format` is BINCURVE_RAW, or
 * BINCURVE_DER for those bytes in an OCTET STRING.
 */
bincurve_status bincurve_dstu_sign(const bincurve_secret_key *key,
                                   const char *hash,
                                   const uint8_t *message,
                                   size_t message_len,
                                   int format,
                                   int byte_order,
                                   bincurve_random random,
                                   void *random_context,
                                   uint8_t *out,
                                   size_t out_size,
                                   size_t *out_len);

/**
 * As bincurve_dstu_sign, given the digest that `hash` made.
 */
bincurve_status bincurve_dstu_sign_prehashed(const bincurve_secret_key *key,
                                             const char *hash,
                                             const uint8_t *digest,
                                             size_t digest_len,
                                             int format,
                                             int byte_order,
                                             bincurve_random random,
                                             void *random_context,
                                             uint8_t *out,
                                             size_t out_size,
                                             size_t *out_len);

/**
 * Checks a DSTU 4145 signature. Only BINCURVE_OK, which is 0, means that it is right.
 */
bincurve_status bincurve_dstu_verify(const bincurve_public_key *key,
                                     const char *hash,
                                     const uint8_t *message,
                                     size_t message_len,
                                     int format,
                                     int byte_order,
                                     const uint8_t *signature,
                                     size_t signature_len);

/**
 * As bincurve_dstu_verify, given the digest that `hash` made.
 */
bincurve_status bincurve_dstu_verify_prehashed(const bincurve_public_key *key,
                                               const char *hash,
                                               const uint8_t *digest,
                                               size_t digest_len,
                                               int format,
                                               int byte_order,
                                               const uint8_t *signature,
                                               size_t signature_len);

/**
 * Hashes a message.
 */
bincurve_status bincurve_digest(const char *hash,
                                const uint8_t *message,
                                size_t message_len,
                                uint8_t *out,
                                size_t out_size,
                                size_t *out_len);

/**
 * Signs a message with ECDSA, deterministically (RFC 6979). `format` is BINCURVE_DER or
 * BINCURVE_RAW.
 */
bincurve_status bincurve_sign(const bincurve_secret_key *key,
                              const char *hash,
                              const uint8_t *message,
                              size_t message_len,
                              int format,
                              uint8_t *out,
                              size_t out_size,
                              size_t *out_len);

/**
 * As bincurve_sign, given the digest that `hash` made.
 */
bincurve_status bincurve_sign_prehashed(const bincurve_secret_key *key,
                                        const char *hash,
                                        const uint8_t *digest,
                                        size_t digest_len,
                                        int format,
                                        uint8_t *out,
                                        size_t out_size,
                                        size_t *out_len);

/**
 * Checks an ECDSA signature. Only BINCURVE_OK, which is 0, means that it is right. One that is
 * not in the stated format is invalid.
 */
bincurve_status bincurve_verify(const bincurve_public_key *key,
                                const char *hash,
                                const uint8_t *message,
                                size_t message_len,
                                int format,
                                const uint8_t *signature,
                                size_t signature_len);

/**
 * As bincurve_verify, given the digest that `hash` made.
 */
bincurve_status bincurve_verify_prehashed(const bincurve_public_key *key,
                                          const char *hash,
                                          const uint8_t *digest,
                                          size_t digest_len,
                                          int format,
                                          const uint8_t *signature,
                                          size_t signature_len);

/**
 * The authority's step of ECQV. `request` is the public half of the subject's fresh key.
 *
 * Fills in the compressed point at `point_offset` of `certificate`, which no other argument may
 * overlap, and writes the contribution to the private key. Zigbee's hash is "aes-mmo", and its
 * offset 0 on sect163k1 and 37 on sect283k1.
 */
bincurve_status bincurve_ecqv_issue(const bincurve_secret_key *ca,
                                    const bincurve_public_key *request,
                                    const char *hash,
                                    size_t point_offset,
                                    uint8_t *certificate,
                                    size_t certificate_len,
                                    bincurve_random random,
                                    void *random_context,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * The public key of an ECQV certificate. Any certificate gives one, so alone this proves nothing.
 */
bincurve_status bincurve_ecqv_extract(bincurve_public_key *key,
                                      const bincurve_public_key *ca,
                                      const char *hash,
                                      size_t point_offset,
                                      const uint8_t *certificate,
                                      size_t certificate_len);

/**
 * The private key of an ECQV certificate, from the key of the request and the authority's
 * contribution. It is checked against the certificate.
 */
bincurve_status bincurve_ecqv_receive(bincurve_secret_key *key,
                                      const bincurve_public_key *ca,
                                      const char *hash,
                                      size_t point_offset,
                                      const uint8_t *certificate,
                                      size_t certificate_len,
                                      const bincurve_secret_key *request,
                                      const uint8_t *contribution,
                                      size_t contribution_len);

/**
 * Reads a PKCS#8 or SEC 1 key on a named curve, in PEM or DER. `password` may be null.
 * Not in firmware.
 */
bincurve_status bincurve_secret_key_load(bincurve_secret_key *key,
                                         const uint8_t *file,
                                         size_t file_len,
                                         const uint8_t *password,
                                         size_t password_len);

/**
 * Reads a SubjectPublicKeyInfo on a named curve, in PEM or DER, or takes the public key of a
 * certificate, which is not checked. Not in firmware.
 */
bincurve_status bincurve_public_key_load(bincurve_public_key *key,
                                         const uint8_t *file,
                                         size_t file_len);

/**
 * Writes a PKCS#8 key as BINCURVE_PEM or BINCURVE_DER, encrypted unless `password` is null.
 * Not in firmware.
 */
bincurve_status bincurve_secret_key_save(const bincurve_secret_key *key,
                                         int encoding,
                                         const uint8_t *password,
                                         size_t password_len,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * Writes a SubjectPublicKeyInfo as BINCURVE_PEM or BINCURVE_DER. Not in firmware.
 */
bincurve_status bincurve_public_key_save(const bincurve_public_key *key,
                                         int encoding,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * bincurve_gls254_hash for each of `lengths_len` items, which lie side by side in `data` and have
 * these `lengths`. Writes the elements side by side. Not in firmware builds.
 */
bincurve_status bincurve_gls254_hash_many(const char *hash_name,
                                          const uint8_t *data,
                                          size_t data_len,
                                          const size_t *lengths,
                                          size_t lengths_len,
                                          uint8_t *out,
                                          size_t out_size,
                                          size_t *out_len);

/**
 * Multiplies each of the elements that lie side by side by one scalar. `elements_len` counts bytes.
 * Not in firmware builds.
 */
bincurve_status bincurve_gls254_mul_many(const uint8_t *scalar,
                                         size_t scalar_len,
                                         const uint8_t *elements,
                                         size_t elements_len,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * The sum of each scalar times its element, in constant time. The lengths count bytes, and must be
 * equal. Not in firmware builds.
 */
bincurve_status bincurve_gls254_msm(const uint8_t *scalars,
                                    size_t scalars_len,
                                    const uint8_t *elements,
                                    size_t elements_len,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * Hashes to an element of GLS254. `hash_name` is as in bincurve_gls254_sign. The format has no
 * domain tag, so begin the data with one of your own.
 */
bincurve_status bincurve_gls254_hash(const char *hash_name,
                                     const uint8_t *data,
                                     size_t data_len,
                                     uint8_t *out,
                                     size_t out_size,
                                     size_t *out_len);

/**
 * The sum of two elements. The identity is 32 zeros.
 */
bincurve_status bincurve_gls254_add(const uint8_t *p,
                                    size_t p_len,
                                    const uint8_t *q,
                                    size_t q_len,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * The element p - q.
 */
bincurve_status bincurve_gls254_sub(const uint8_t *p,
                                    size_t p_len,
                                    const uint8_t *q,
                                    size_t q_len,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * The product of a scalar, which must be below n, and an element.
 */
bincurve_status bincurve_gls254_mul(const uint8_t *scalar,
                                    size_t scalar_len,
                                    const uint8_t *element,
                                    size_t element_len,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * The product of a scalar and the generator.
 */
bincurve_status bincurve_gls254_mul_base(const uint8_t *scalar,
                                         size_t scalar_len,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * The sum of elements that lie side by side. `elements_len` counts bytes.
 */
bincurve_status bincurve_gls254_sum_many(const uint8_t *elements,
                                         size_t elements_len,
                                         uint8_t *out,
                                         size_t out_size,
                                         size_t *out_len);

/**
 * A random scalar from 1 to n - 1.
 */
bincurve_status bincurve_gls254_scalar_random(bincurve_random random,
                                              void *random_context,
                                              uint8_t *out,
                                              size_t out_size,
                                              size_t *out_len);

/**
 * Reduces a little-endian integer of any length modulo n.
 */
bincurve_status bincurve_gls254_scalar_reduce(const uint8_t *integer,
                                              size_t integer_len,
                                              uint8_t *out,
                                              size_t out_size,
                                              size_t *out_len);

/**
 * The scalar a + b.
 */
bincurve_status bincurve_gls254_scalar_add(const uint8_t *a,
                                           size_t a_len,
                                           const uint8_t *b,
                                           size_t b_len,
                                           uint8_t *out,
                                           size_t out_size,
                                           size_t *out_len);

/**
 * The scalar a - b.
 */
bincurve_status bincurve_gls254_scalar_sub(const uint8_t *a,
                                           size_t a_len,
                                           const uint8_t *b,
                                           size_t b_len,
                                           uint8_t *out,
                                           size_t out_size,
                                           size_t *out_len);

/**
 * The scalar a * b.
 */
bincurve_status bincurve_gls254_scalar_mul(const uint8_t *a,
                                           size_t a_len,
                                           const uint8_t *b,
                                           size_t b_len,
                                           uint8_t *out,
                                           size_t out_size,
                                           size_t *out_len);

/**
 * The inverse of a scalar. Zero gives BINCURVE_BAD_SCALAR.
 */
bincurve_status bincurve_gls254_scalar_invert(const uint8_t *scalar,
                                              size_t scalar_len,
                                              uint8_t *out,
                                              size_t out_size,
                                              size_t *out_len);

/**
 * As bincurve_gls254_secret_key_generate, for an array of `count` keys. Not in firmware builds.
 */
bincurve_status bincurve_gls254_secret_key_generate_many(bincurve_gls254_secret_key *keys,
                                                         size_t count,
                                                         bincurve_random random,
                                                         void *random_context);

/**
 * As bincurve_gls254_sign with no seed, for each item. See bincurve_sign_many.
 */
bincurve_status bincurve_gls254_sign_many(bincurve_gls254_sign_item *items,
                                          size_t count,
                                          const char *hash_name);

/**
 * As bincurve_gls254_verify for each item. See bincurve_sign_many.
 */
bincurve_status bincurve_gls254_verify_many(bincurve_gls254_verify_item *items,
                                            size_t count,
                                            const char *hash_name);

/**
 * As bincurve_gls254_derive for each item. See bincurve_sign_many.
 */
bincurve_status bincurve_gls254_derive_many(bincurve_gls254_derive_item *items, size_t count);

/**
 * Makes a random GLS254 key.
 */
bincurve_status bincurve_gls254_secret_key_generate(bincurve_gls254_secret_key *key,
                                                    bincurve_random random,
                                                    void *random_context);

/**
 * Reads a scalar from 1 to n - 1.
 */
bincurve_status bincurve_gls254_secret_key_from_bytes(bincurve_gls254_secret_key *key,
                                                      const uint8_t *scalar,
                                                      size_t scalar_len);

/**
 * Writes the scalar.
 */
bincurve_status bincurve_gls254_secret_key_to_bytes(const bincurve_gls254_secret_key *key,
                                                    uint8_t *out,
                                                    size_t out_size,
                                                    size_t *out_len);

/**
 * Wipes a private key. Does nothing to null.
 */
void bincurve_gls254_secret_key_clear(bincurve_gls254_secret_key *key);

/**
 * The public key of a private key.
 */
bincurve_status bincurve_gls254_public_key_from_secret(bincurve_gls254_public_key *key,
                                                       const bincurve_gls254_secret_key *secret);

/**
 * Reads an element other than the identity.
 */
bincurve_status bincurve_gls254_public_key_from_bytes(bincurve_gls254_public_key *key,
                                                      const uint8_t *element,
                                                      size_t element_len);

/**
 * Writes the element.
 */
bincurve_status bincurve_gls254_public_key_to_bytes(const bincurve_gls254_public_key *key,
                                                    uint8_t *out,
                                                    size_t out_size,
                                                    size_t *out_len);

/**
 * Makes a Schnorr signature. `hash_name` is "" for the data themselves, or such as "sha256" if they
 * are a digest. The result is deterministic but for `seed`, which may be empty; any seed is safe.
 */
bincurve_status bincurve_gls254_sign(const bincurve_gls254_secret_key *key,
                                     const char *hash_name,
                                     const uint8_t *data,
                                     size_t data_len,
                                     const uint8_t *seed,
                                     size_t seed_len,
                                     uint8_t *out,
                                     size_t out_size,
                                     size_t *out_len);

/**
 * Checks a signature. One of the wrong length is BINCURVE_INVALID_SIGNATURE too.
 */
bincurve_status bincurve_gls254_verify(const bincurve_gls254_public_key *key,
                                       const char *hash_name,
                                       const uint8_t *data,
                                       size_t data_len,
                                       const uint8_t *signature,
                                       size_t signature_len);

/**
 * Key agreement: writes 32 bytes that are fit to be a key.
 */
bincurve_status bincurve_gls254_derive(const bincurve_gls254_secret_key *key,
                                       const bincurve_gls254_public_key *peer,
                                       uint8_t *out,
                                       size_t out_size,
                                       size_t *out_len);

/**
 * Makes a job with every default. Not in firmware.
 */
bincurve_status bincurve_job_new(bincurve_job **job);

/**
 * Frees a job, and wipes its keys. Null is allowed.
 */
void bincurve_job_free(bincurve_job *job);

/**
 * Sets an option, in UTF-8, by the name that the command line gives it. A switch is "true" or
 * "false". Each function that runs a job lists its options, and refuses any other.
 *
 * "header" is "NAME=VALUE" and may be repeated. Any other replaces its earlier value.
 */
bincurve_status bincurve_job_set(bincurve_job *job, const char *name, const char *value);

/**
 * Adds certificates in PEM or DER. `kind` is BINCURVE_SIGNER or BINCURVE_RECIPIENT, which take the
 * leaf of a chain, or BINCURVE_CERTIFICATES: those of the job's keys with their issuers or, to
 * decrypt, the sender's.
 */
bincurve_status bincurve_job_add_certificates(bincurve_job *job,
                                              int kind,
                                              const uint8_t *file,
                                              size_t file_len);

/**
 * Adds a copy of a key. Among several, the certificates choose; to decrypt, each is tried.
 */
bincurve_status bincurve_job_add_key(bincurve_job *job, const bincurve_secret_key *key);

/**
 * Signs through `sign`, for a key in a token or a service. Its signature is verified under the
 * certificate before it is used. Null takes it away.
 */
bincurve_status bincurve_job_set_external_key(bincurve_job *job,
                                              bincurve_sign_digest sign,
                                              void *context);

/**
 * Lets the job ask a time-stamp server and, with the option "online", fetch revocation data and
 * issuers. The library itself connects to nothing. Null takes it away.
 */
bincurve_status bincurve_job_set_fetch(bincurve_job *job, bincurve_fetch fetch, void *context);

/**
 * Gives the next run an input. `role` is BINCURVE_DOCUMENT or BINCURVE_MESSAGE. `name` may be
 * null. The bytes are not copied, and must stay as they are until that run returns.
 */
bincurve_status bincurve_job_add_bytes(bincurve_job *job,
                                       int role,
                                       const char *name,
                                       const uint8_t *data,
                                       size_t data_len);

/**
 * Likewise for an input of any length. With `seek` it is all of a file, from its start. With null
 * it is a stream, which is neither signed nor encrypted if it gives no bytes.
 */
bincurve_status bincurve_job_add_stream(bincurve_job *job,
                                        int role,
                                        const char *name,
                                        bincurve_read read,
                                        bincurve_seek seek,
                                        void *context);

/**
 * Gives the next run the document of a detached CAdES signature by its digest. `hash` may be null,
 * for the signer's.
 */
bincurve_status bincurve_job_add_digest(bincurve_job *job,
                                        const char *hash,
                                        const uint8_t *digest,
                                        size_t digest_len);

/**
 * The JSON of the last run, which lasts until the next. It is empty before the first. Never null.
 *
 * It has "findings", and "error": null, or an object with "code" and "message". After validation
 * it has the keys of `bincurve validate --json` too, and "contents".
 */
const char *bincurve_job_report(const bincurve_job *job);

/**
 * Signs the job's documents at `now`, in seconds since 1970, and gives the result to `write`. With
 * a BINCURVE_MESSAGE, the signer joins those of that file. `trust` is null below the level x-long.
 *
 * The options are "format" ("cades", "xades", "pades", "asic-s" or "asic-e"), "detached", "hash",
 * "level", "tsa", "content-time-stamp", "online" and "allow-expired"; for CAdES "pem", "transport"
 * and "header"; for a container "signature"; for XML "more-signers"; and for a PDF "reason" and
 * "location".
 *
 * Like every run, it uses up the inputs, keeps the options and keys, and sets the report, whose
 * findings are then warnings. After a failure, discard what was written.
 */
bincurve_status bincurve_job_sign(bincurve_job *job,
                                  const bincurve_trust *trust,
                                  int64_t now,
                                  bincurve_write write,
                                  void *context);

/**
 * Raises every signature of the job's message, with no key. The options are "level", which is
 * needed, "tsa", "online", "text" and "pem".
 */
bincurve_status bincurve_job_extend(bincurve_job *job,
                                    const bincurve_trust *trust,
                                    int64_t now,
                                    bincurve_write write,
                                    void *context);

/**
 * Validates the job's message, of any format. Its keys open envelopes on the way. The status is
 * BINCURVE_OK for passed, BINCURVE_INVALID_SIGNATURE for failed, and BINCURVE_INDETERMINATE for
 * indeterminate, as a file that cannot be read is. A null `trust` has no anchors.
 *
 * The options are "at", "online", "text", "time-stamp", "extract", "signatures-only", which gives
 * no verdict and BINCURVE_OK for anyone's sound signature, and "cms-only", which reads one CMS
 * message and gives the status of an error if it cannot.
 */
bincurve_status bincurve_job_validate(bincurve_job *job, const bincurve_trust *trust, int64_t now);

/**
 * Gives `write` the document at `index`, from 0, of the report's "contents". There are some only
 * after a validation that passed, unless "extract" was "false"; else it is BINCURVE_UNKNOWN_ENTRY.
 */
bincurve_status bincurve_job_extract(bincurve_job *job,
                                     size_t index,
                                     bincurve_write write,
                                     void *context);

/**
 * Encrypts the job's document for its recipients. With a key, that is the sender's. The options
 * are "cipher", "transport" and "header".
 */
bincurve_status bincurve_job_encrypt(bincurve_job *job,
                                     int64_t now,
                                     bincurve_write write,
                                     void *context);

/**
 * Decrypts the job's message. A wrong tag of AES-GCM gives BINCURVE_INVALID_SIGNATURE, and nothing
 * is written. The other ciphers do not show a change.
 */
bincurve_status bincurve_job_decrypt(bincurve_job *job, bincurve_write write, void *context);

/**
 * Makes a random key. On a curve of DSTU 4145 it is a key for that standard's signatures.
 */
bincurve_status bincurve_secret_key_generate(bincurve_secret_key *key,
                                             const char *curve,
                                             bincurve_random random,
                                             void *random_context);

/**
 * Reads a big-endian scalar from 1 to n - 1. On a curve of DSTU 4145 it is a key for that
 * standard's signatures.
 */
bincurve_status bincurve_secret_key_from_bytes(bincurve_secret_key *key,
                                               const char *curve,
                                               const uint8_t *scalar,
                                               size_t scalar_len);

/**
 * Writes the scalar, big-endian and as wide as n.
 */
bincurve_status bincurve_secret_key_to_bytes(const bincurve_secret_key *key,
                                             uint8_t *out,
                                             size_t out_size,
                                             size_t *out_len);

/**
 * Wipes a private key. Does nothing to null.
 */
void bincurve_secret_key_clear(bincurve_secret_key *key);

/**
 * The public key of a private one.
 */
bincurve_status bincurve_public_key_from_secret(bincurve_public_key *key,
                                                const bincurve_secret_key *secret);

/**
 * Reads a SEC 1 point in any form, as a key for ECDSA and key agreement.
 */
bincurve_status bincurve_public_key_from_bytes(bincurve_public_key *key,
                                               const char *curve,
                                               const uint8_t *point,
                                               size_t point_len);

/**
 * Writes a SEC 1 point. `form` is BINCURVE_UNCOMPRESSED, BINCURVE_COMPRESSED or BINCURVE_HYBRID.
 */
bincurve_status bincurve_public_key_to_bytes(const bincurve_public_key *key,
                                             int form,
                                             uint8_t *out,
                                             size_t out_size,
                                             size_t *out_len);

/**
 * Writes the name of the key's curve, such as "sect283k1", as a string. The length counts its
 * zero byte, and is at most 32.
 */
bincurve_status bincurve_public_key_curve(const bincurve_public_key *key,
                                          char *out,
                                          size_t out_size,
                                          size_t *out_len);

/**
 * Makes an equal key with a table of its multiples, for a key that verifies or agrees many times.
 * Every function takes it as it takes any public key. Those that verify, bincurve_derive and
 * bincurve_derive_cofactor are then up to three times as fast.
 *
 * The table is on the heap. Give the key, or one copy of it, to bincurve_public_key_release before
 * it is overwritten or abandoned, and use no copy after that. Firmware has no such keys.
 */
bincurve_status bincurve_public_key_prepare(bincurve_public_key *prepared,
                                            const bincurve_public_key *key);

/**
 * Frees the table of a prepared key, and clears the key. Any other public key is only cleared.
 * Does nothing to null.
 */
void bincurve_public_key_release(bincurve_public_key *key);

/**
 * A static message for any status. Never null.
 */
const char *bincurve_status_message(bincurve_status status);

/**
 * Reads one key of a PKCS#12, JKS, Key-6.dat or PKCS#8 file, and checks the file's integrity.
 *
 * `entry` is the key's number from "1", its name, or eight or more hex digits of its identifier.
 * Past the last number the status is BINCURVE_UNKNOWN_ENTRY. If `entry` is null, it is the only
 * key, or the one that the store's certificates allow to sign. `key_password` is null unless it
 * differs from `password`, which may be null too. Not in firmware.
 */
bincurve_status bincurve_store_key(bincurve_secret_key *key,
                                   const uint8_t *file,
                                   size_t file_len,
                                   const uint8_t *password,
                                   size_t password_len,
                                   const uint8_t *key_password,
                                   size_t key_password_len,
                                   const char *entry);

/**
 * Writes the certificates of a store or a bundle in PEM, with no zero byte after them. There may
 * be none. `password` may be null. Not in firmware.
 */
bincurve_status bincurve_store_certificates(const uint8_t *file,
                                            size_t file_len,
                                            const uint8_t *password,
                                            size_t password_len,
                                            uint8_t *out,
                                            size_t out_size,
                                            size_t *out_len);

/**
 * Makes a trust that trusts nobody. `flags` is 0, or those above joined by |. After a failure
 * `*trust` is null. Not in firmware.
 */
bincurve_status bincurve_trust_new(bincurve_trust **trust, int flags);

/**
 * Adds all that a file holds, in PEM or DER or as a bundle. `kind` is BINCURVE_ANCHORS,
 * BINCURVE_CERTIFICATES, BINCURVE_CRLS or BINCURVE_OCSP. No other thread may use the trust meanwhile.
 */
bincurve_status bincurve_trust_add(bincurve_trust *trust,
                                   int kind,
                                   const uint8_t *file,
                                   size_t file_len);

/**
 * Frees a trust. Null is allowed.
 */
void bincurve_trust_free(bincurve_trust *trust);

/**
 * Validates a CMS message at `now`, in seconds since 1970. It connects to nothing. `content` is
 * the document of a detached signature, or else null. A job takes any format, and streams.
 *
 * The status is BINCURVE_OK for the verdict passed, BINCURVE_INVALID_SIGNATURE for failed, and
 * BINCURVE_INDETERMINATE for indeterminate. With each of these three, `report` is given the JSON
 * of `bincurve verify-cms --json`, with no zero byte after it.
 *
 * Only after a pass is `document` given the attached document, which is shorter than the message.
 * With a null `document_len` it is not wanted.
 */
bincurve_status bincurve_trust_verify_cms(const bincurve_trust *trust,
                                          const uint8_t *message,
                                          size_t message_len,
                                          const uint8_t *content,
                                          size_t content_len,
                                          int64_t now,
                                          uint8_t *report,
                                          size_t report_size,
                                          size_t *report_len,
                                          uint8_t *document,
                                          size_t document_size,
                                          size_t *document_len);

/**
 * Runs Zigbee's key establishment, as BINCURVE_INITIATOR or BINCURVE_RESPONDER. `key` must be the
 * private key of `certificate`, and `ephemeral` a fresh one.
 */
bincurve_status bincurve_zigbee_establish(bincurve_zigbee_agreement *agreement,
                                          int role,
                                          const bincurve_public_key *ca,
                                          const uint8_t *certificate,
                                          size_t certificate_len,
                                          const bincurve_secret_key *key,
                                          const bincurve_secret_key *ephemeral,
                                          const uint8_t *peer_certificate,
                                          size_t peer_certificate_len,
                                          const bincurve_public_key *peer_ephemeral);

/**
 * Writes the 16-byte tag to send to the peer.
 */
bincurve_status bincurve_zigbee_tag(const bincurve_zigbee_agreement *agreement,
                                    uint8_t *out,
                                    size_t out_size,
                                    size_t *out_len);

/**
 * Checks the peer's tag, and writes the 16-byte link key if it is right.
 */
bincurve_status bincurve_zigbee_confirm(const bincurve_zigbee_agreement *agreement,
                                        const uint8_t *peer_tag,
                                        size_t peer_tag_len,
                                        uint8_t *out,
                                        size_t out_size,
                                        size_t *out_len);

/**
 * Wipes an agreement. Does nothing to null.
 */
void bincurve_zigbee_clear(bincurve_zigbee_agreement *agreement);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BINCURVE_H */
