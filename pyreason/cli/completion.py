"""Print the script that completes commands and options in a shell. Evaluate it in the shell's start-up file."""

from argparse import ArgumentParser, Namespace

from argcomplete.shell_integration import shellcode

from pyreason.cli.statuses import DONE

EXAMPLES = ("pyreason completion bash",)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))


def run(arguments: Namespace) -> int:
    print(shellcode(["pyreason"], shell=arguments.shell))
    return DONE
