from shapedtypes.transforms.vector.lower_contract import CONTRACT_TO_DOT_PATTERNS
from shapedtypes.transforms.vector.lower_contract import CONTRACT_TO_OUTER_PRODUCT_PATTERNS
from shapedtypes.transforms.vector.lower_contract import vector_lower_contract as vector_lower_contract
from shapedtypes.transforms.vector.peeling import reshape_load as reshape_load
from shapedtypes.transforms.vector.peeling import reshape_store as reshape_store
from shapedtypes.transforms.vector.unit_dims import DROP_LEADING_UNIT_DIMS_PATTERNS
from shapedtypes.transforms.vector.unit_dims import DROP_TRANSFER_UNIT_DIMS_PATTERNS
from shapedtypes.transforms.vector.unit_dims import DROP_UNIT_DIMS_PATTERNS
from shapedtypes.transforms.vector.unit_dims import FLATTEN_TRANSFERS_PATTERNS
from shapedtypes.transforms.vector.unit_dims import REDUCE_RANK_PATTERNS
from shapedtypes.transforms.vector.unit_dims import vector_drop_leading_unit_dims as vector_drop_leading_unit_dims
from shapedtypes.transforms.vector.unit_dims import vector_drop_transfer_unit_dims as vector_drop_transfer_unit_dims
from shapedtypes.transforms.vector.unit_dims import vector_drop_unit_dims as vector_drop_unit_dims
from shapedtypes.transforms.vector.unit_dims import vector_flatten_transfers as vector_flatten_transfers
__all__ = ['CONTRACT_TO_DOT_PATTERNS', 'CONTRACT_TO_OUTER_PRODUCT_PATTERNS', 'DROP_LEADING_UNIT_DIMS_PATTERNS', 'DROP_TRANSFER_UNIT_DIMS_PATTERNS', 'DROP_UNIT_DIMS_PATTERNS', 'FLATTEN_TRANSFERS_PATTERNS', 'REDUCE_RANK_PATTERNS', 'reshape_load', 'reshape_store', 'vector_drop_leading_unit_dims', 'vector_drop_transfer_unit_dims', 'vector_drop_unit_dims', 'vector_flatten_transfers', 'vector_lower_contract']
