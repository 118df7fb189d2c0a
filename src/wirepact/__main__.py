from wirepact.cli import main

main(prog_name="wirepact")
