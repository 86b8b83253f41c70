from shapedtypes.syntax import codecs as codecs
from shapedtypes.syntax.draft import Draft as Draft
from shapedtypes.syntax.files import parse_file
from shapedtypes.syntax.files import parse_module
from shapedtypes.syntax.files import print_ir
from shapedtypes.syntax.parser import Argument
from shapedtypes.syntax.parser import Parser as Parser
from shapedtypes.syntax.pickling import restore_op
from shapedtypes.syntax.printer import Printer as Printer
__all__ = ['Argument', 'Draft', 'Parser', 'Printer', 'codecs', 'parse_file', 'parse_module', 'print_ir', 'restore_op']
