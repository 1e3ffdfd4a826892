# The report's typeface and palette, in prose and charts alike. To use your company's, put a
# _brand.yml beside your study.yml or where you run the command. See docs/report.md.
color:
  foreground: "#1d2a33"  # text
  primary: "#0b5d6b"  # headings, and the chosen model
  secondary: "#b4500f"  # what is set against it, and warnings
  tertiary: "#5b6770"  # notes, axes and all that is context
  light: "#edf3f4"  # panels
typography:
  base: Source Sans Pro
