// The server's fixed names, in the staff's words.

export const ATTRIBUTES = {
  stages: "Estágios",
  power: "Potência",
  voltage: "Tensão",
  phases: "Fases",
  current: "Corrente",
  poles: "Polos",
  diameter: "Diâmetro",
  length: "Comprimento",
  width: "Largura",
  height: "Altura",
  section: "Seção",
  thickness: "Espessura",
  volume: "Volume",
  mass: "Peso",
  flow: "Vazão",
  angle: "Ângulo",
  area: "Área",
  cooling: "Capacidade",
  pressure: "Pressão",
  colour: "Cor",
  colour_temperature: "Cor da luz",
  pack_count: "Embalagem",
  grade: "Classe",
  grit: "Grão",
  material: "Material",
  brand: "Marca",
  variety: "Tipo",
  count: "Quantidade",
  size: "Medida",
  other: "Outros",
};

export const NEAR_REASONS = {
  equivalent: "Medida equivalente",
  other_size: "Outra medida",
  other_brand: "Outra marca",
  other_kind: "Outro tipo",
  accessory: "Acessório",
};

export const OUTCOMES = {
  answered: "Respondeu",
  clarify: "Fez uma pergunta",
  not_found: "Não temos",
  no_data: "Falta o dado",
  out_of_scope: "Fora do assunto",
  not_understood: "Não entendeu",
  handoff: "Passou para a equipe",
  smalltalk: "Conversa",
};

export const AUTHORS = { customer: "Cliente", assistant: "Assistente", staff: "Equipe" };

export const CHANNELS = { whatsapp: "WhatsApp", counter: "Balcão", try: "Teste", cli: "Terminal" };

export const DELIVERIES = {
  held: ["warn", "Esperando aprovação"],
  queued: ["plain", "Na fila de envio"],
  sending: ["plain", "Enviando"],
  unknown: ["warn", "Envio sem confirmação"],
  accepted: ["plain", "Aceita pelo WhatsApp"],
  sent: ["plain", "Enviada"],
  delivered: ["good", "Entregue"],
  read: ["good", "Lida"],
  failed: ["bad", "Não foi entregue"],
  discarded: ["bad", "Descartada, não enviada"],
};

export const TOOLS = {
  search: "busca no catálogo",
  quote: "orçamento",
  policy: "políticas da loja",
  size: "dimensionamento",
  estimate: "estimativa",
  parts: "peças usuais",
  proposal: "limites da loja",
  handoff: "passagem para a equipe",
  alert: "aviso de chegada",
};

export const FAULTS = {
  word: "Palavra",
  figure: "Número",
  attribute: "Característica",
  price: "Preço",
  stock: "Estoque",
  unit: "Unidade",
  total: "Total",
  comparison: "Comparação",
  denial: "Negação",
  promise: "Promessa",
  policy: "Política",
};
