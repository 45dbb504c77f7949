/** ETSI's levels, with the program's names for them. */
enum Level {
    B("bes"), T("t"), LT("x-long"), LTA("archive");

    final String option;

    Level(String option) {
        this.option = option;
    }

    /** Whether the file must hold its own revocation data. */
    boolean selfContained() {
        return compareTo(LT) >= 0;
    }
}
