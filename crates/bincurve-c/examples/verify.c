/* Checks a file's ECDSA signature, as `openssl dgst -sha256 -sign` writes it.
 *
 *     cc verify.c $(pkg-config --cflags --libs bincurve) -o verify
 *     ./verify public.pem file.sig file
 *
 * Exit status: 0 valid, 1 invalid, 2 an input cannot be used. */
#include <bincurve.h>
#include <stdio.h>
#include <stdlib.h>

/* The content of a file, or null after a message. */
static uint8_t *read_file(const char *path, size_t *len) {
    FILE *file = fopen(path, "rb");
    uint8_t *data = NULL, *larger;
    size_t size = 4096;
    *len = 0;
    while (file && (larger = realloc(data, size *= 2))) {
        data = larger;
        *len += fread(data + *len, 1, size - *len, file);
        if (ferror(file)) break;
        if (feof(file)) {
            fclose(file);
            return data;
        }
    }
    perror(path);
    if (file) fclose(file);
    free(data);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: verify KEY SIGNATURE FILE\n", stderr);
        return 2;
    }
    size_t pem_len, signature_len, message_len;
    uint8_t *pem = read_file(argv[1], &pem_len);
    uint8_t *signature = read_file(argv[2], &signature_len);
    uint8_t *message = read_file(argv[3], &message_len);
    int exit_status = 2;

    if (pem && signature && message) {
        bincurve_public_key key;
        bincurve_status status = bincurve_public_key_load(&key, pem, pem_len);
        if (status == BINCURVE_OK)
            status = bincurve_verify(&key, "sha256", message, message_len, BINCURVE_DER, signature,
                                     signature_len);
        if (status == BINCURVE_OK)
            puts("the signature is valid");
        else
            fprintf(stderr, "%s\n", bincurve_status_message(status));
        exit_status = status == BINCURVE_OK ? 0 : status == BINCURVE_INVALID_SIGNATURE ? 1 : 2;
    }
    free(pem);
    free(signature);
    free(message);
    return exit_status;
}
