// JSON in which a seed keeps all its 64 bits. A number has only 53, so a long seed is a string here.

export const parseJson = (text) => JSON.parse(text.replace(/"seed":(-?\d{16,})/g, '"seed":"$1"'));

export const toJson = (value) => JSON.stringify(value).replace(/"seed":"(-?\d{16,})"/g, '"seed":$1');
