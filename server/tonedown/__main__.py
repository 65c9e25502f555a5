from tonedown.cli import main

main(prog_name="tonedown")
