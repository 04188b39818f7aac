/* Keeps BART's code in one range, so that a signal handler can tell it from the core's and the libraries'. */
SECTIONS {
  .bart_text : {
    HIDDEN(bart_text_start = .);
    *contained-*.a:*(.text .text.*)
    HIDDEN(bart_text_end = .);
  }
} INSERT AFTER .text;
