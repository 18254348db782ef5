export const PEOPLE_EXAMPLE = 'amount > 100 ? "ann" : "bob"'
export const AUTHORITY_EXAMPLE = '$approver.attributes.limit >= amount'
